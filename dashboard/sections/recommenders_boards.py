"""The two leaderboards, and their verdicts in words."""

import streamlit as st

from dashboard import session
from dashboard.charts.basic import intervals
from dashboard.charts.style import ACCENT, MUTED
from dashboard.elements import chart, panel, table
from dashboard.wording import counted
from engine.insights.recommenders import SUMMARIES, TITLES, Verdict, standings, verdict

AXES = {"lists": "List quality, nDCG@10 (higher is better)", "stars": "Error in stars, RMSE (lower is better)"}
MEANINGS = {
    "ndcg": "1 if the venues that a guest went on to like top their list, 0 if none is on it.",
    "precision": "The share of a list's picks that the guest went on to like.",
    "recall": "The share of the venues that a guest went on to like that are on their list.",
    "coverage": "The share of all venues that are on someone's list.",
    "rmse": "Root mean squared error: the typical miss in stars, with large misses counting for more.",
    "mae": "Mean absolute error: the average miss in stars.",
    "mse": "Mean squared error.",
}
METRICS = {
    "lists": ("nDCG@10", "nDCG@5", "Precision@10", "Precision@5", "Recall@10", "Recall@5", "Coverage"),
    "stars": ("RMSE", "MAE", "MSE"),
}
BASELINES = {"lists": "most popular", "stars": "plain average"}
NOISE = "A bar is the 95% range of a model's gap to the best one. If it reaches the dotted line, the two tie."


def summary() -> str:
    """Both verdicts, as Markdown."""
    lists, stars = session.ask(verdict, "lists"), session.ask(verdict, "stars")
    return " ".join(filter(None, [lists and _lists_sentence(lists), stars and stars_sentence(stars)]))


def _lists_sentence(found: Verdict) -> str:
    if not found.beats_baseline:
        return "**No model makes clearly better lists than showing everyone the most popular venues.**"
    gain = (
        f", scoring {found.value / found.baseline_value:.1f} times as high as" if found.baseline_value else ", ahead of"
    )
    return f"**{TITLES[found.best]} makes the best lists**{_ties(found)}{gain} a list of the most popular venues."


def stars_sentence(found: Verdict) -> str:
    if not found.beats_baseline:
        return "**No model forecasts stars clearly better than the plain average.**"
    return (
        f"**{TITLES[found.best]} forecasts stars best**{_ties(found)}: it misses by about {found.value:.2f} stars, "
        f"against {found.baseline_value:.2f} for the plain average."
    )


def _ties(found: Verdict) -> str:
    return f" (a tie with {', '.join(TITLES[name] for name in found.ties)})" if found.ties else ""


def _cases(board: str, found: Verdict) -> str:
    if board == "stars":
        return f"{counted(found.cases, 'review')} that the models had not seen"
    return f"Top ten of all venues, for {counted(found.cases, 'guest')} with a liked visit that the models had not seen"


def charts() -> None:
    questions = {"lists": "Where will a guest go and be happy?", "stars": "How many stars will they give?"}
    for column, (board, question) in zip(st.columns(2), questions.items(), strict=True):
        found = session.ask(verdict, board)
        if found is None:
            needs = "guests who reviewed several venues" if board == "lists" else "ratings"
            with column, panel(question):
                st.caption(f"The file has too few {needs} to tell the models apart.")
            continue
        rows = session.ask(standings, board)
        with column, panel(question, _cases(board, found), help=f"{MEANINGS[_stem(METRICS[board][0])]} {NOISE}"):
            figure = intervals(
                rows["title"],
                rows["value"],
                found.value + rows["gap_low"],
                found.value + rows["gap_high"],
                axis=AXES[board],
                number=".3f",
                colours=[MUTED if standing == "worse" else ACCENT for standing in rows["against_best"]],
                reference=found.value,
                notes=rows["model"].map(SUMMARIES),
            )
            chart(figure, AXES[board])
            st.caption("In colour: the best model, and any that tie with it.")


def tables() -> None:
    for board, title in (("lists", "Lists"), ("stars", "Forecast stars")):
        if found := session.ask(verdict, board):
            with panel(title, _cases(board, found)):
                _table(board)


def _table(board: str) -> None:
    rows = session.ask(standings, board)
    main, *others = METRICS[board]
    rows["range"] = [f"{low:.3f} to {high:.3f}" for low, high in zip(rows["low"], rows["high"], strict=True)]
    paired = f"By {main}, from resampling the guests. A difference within noise is a tie."
    columns = {
        "title": st.column_config.TextColumn("Model", pinned=True),
        main.lower(): _metric_column(main),
        "range": st.column_config.TextColumn("95% range", help="Ranges can overlap though one model is surely ahead."),
        "against_best": st.column_config.TextColumn("Against the best", help=paired),
        "against_baseline": st.column_config.TextColumn(f"Against {BASELINES[board]}", help=paired),
        **{metric.lower(): _metric_column(metric) for metric in others},
        "seconds": st.column_config.NumberColumn("Seconds to fit", format="%.2f"),
    }
    table(rows, columns, name=f"leaderboard of {board}")


def _metric_column(metric: str) -> object:
    return st.column_config.NumberColumn(metric, format="%.3f", help=MEANINGS[_stem(metric)])


def _stem(metric: str) -> str:
    return metric.lower().partition("@")[0]


def glossary(models: list[str]) -> None:
    with panel("The models"):
        st.markdown("\n".join(f"- **{TITLES[name]}.** {SUMMARIES[name]}" for name in models))

"""The leaderboards: as charts of a handful of models, and as tables of them all."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import intervals
from dashboard.charts.recommenders import standing_colours
from dashboard.guard import action
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel, table
from dashboard.wording.verdicts import shortcuts_sentence
from engine.insights.recommenders.comparison import SUMMARIES, TITLES, compared_models, shortcuts, standings

HANDFUL = {
    "lists": ("ranker", "als", "ease", "hybrid", "popular"),
    "stars": ("hybrid", "bias", "svd", "ncf", "average"),
}
QUESTIONS = {"lists": "Where will a guest go and be happy?", "stars": "How many stars will they give?"}
AXES = {"lists": "List quality, nDCG@10 (higher is better)", "stars": "Error in stars, RMSE (lower is better)"}
MEANINGS = {
    "ndcg": "1 if the venues that a guest went on to like top their list, 0 if none is on it.",
    "precision": "The share of the picks that the guest went on to like.",
    "recall": "The share of the venues that a guest went on to like that were picked.",
    "f1": "Precision and recall in one figure.",
    "coverage": "The share of all venues that are on someone's list.",
    "novelty": "How little known the picks are, in bits: one more means half as many guests.",
    "rmse": "Root mean squared error: the typical miss in stars, with large misses counting for more.",
    "mae": "Mean absolute error: the average miss in stars.",
    "mse": "Mean squared error.",
}
METRICS = {
    "lists": ("nDCG@10", "nDCG@5", "Precision@10", "Precision@5", "Recall@10", "Recall@5", "Coverage", "Novelty"),
    "stars": ("RMSE", "MAE", "MSE"),
    "held_out": ("F1@10", "F1@5", "Precision@10", "Precision@5", "Recall@10", "Recall@5"),
}
TABLES = {"lists": "Lists", "stars": "Forecast stars", "held_out": "Among each guest's held-out visits only"}
CASES = {
    "lists": "Top ten of all venues, for {:,} guests with a liked visit that the models had not seen",
    "stars": "{:,} reviews that the models had not seen",
    "held_out": "For {:,} guests. Only their own few unseen visits are ranked, so even the plain average scores high.",
}
CHOICES = "The sensitive settings, chosen for this file from the training reviews, unless marked as set or default."
NOISE = "A bar is the 95% range of a model's gap to the best one. If it reaches the dotted line, the two tie."


def in_handful(rows: pd.DataFrame, board: str) -> pd.Series:
    return rows["model"].isin(HANDFUL[board]) | (rows["against_best"] == "best")


def charts() -> None:
    columns = st.columns(2)
    compared = session.ask(compared_models)
    every = len(compared) <= len(HANDFUL["lists"]) or controls.toggle(f"Show all {len(compared)} models", "all")
    for column, (board, question) in zip(columns, QUESTIONS.items(), strict=True):
        rows = session.ask(standings, board)
        if rows.empty:
            needs = "guests who reviewed several venues" if board == "lists" else "ratings"
            with column, panel(question):
                st.caption(f"The file has too few {needs} to tell the models apart.")
            continue
        rows, best = rows if every else rows[in_handful(rows, board)], rows["value"].iloc[0]
        with column, panel(question, _cases(board, rows), help=f"{_meaning(METRICS[board][0])} {NOISE}"):
            figure = intervals(
                rows["title"],
                rows["value"],
                best + rows["gap_low"],
                best + rows["gap_high"],
                axis=AXES[board],
                number=".3f",
                colours=standing_colours(rows),
                reference=best,
                notes=rows["model"].map(SUMMARIES) + (" Settings: " + rows["choices"] + ".").fillna(""),
            )
            chart(figure, AXES[board])
            st.caption("In colour: the best model, and any that tie with it.")


def left_out() -> None:
    """Says what the comparison spared itself on this file, and offers the rest."""
    if not (found := session.ask(shortcuts)) or session.current().settings.full_comparison:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(shortcuts_sentence(found))
        st.button(
            "Compare every model" + (" on all reviews" if found.sample else ""),
            on_click=action(session.change_settings),
            args=("full_comparison=true",),
            disabled=session.current().running or not session.can_edit(),
            help="Runs in the background. The pages stay usable.",
        )


def tables() -> None:
    for board, title in TABLES.items():
        if len(rows := session.ask(standings, board)):
            with panel(title, _cases(board, rows)):
                _table(board, rows)
    with panel("The models"):
        st.markdown("\n".join(f"- **{TITLES[name]}.** {SUMMARIES[name]}" for name in session.ask(compared_models)))


def _table(board: str, rows: pd.DataFrame) -> None:
    main, *others = METRICS[board]
    rows["range"] = [f"{low:.3f} to {high:.3f}" for low, high in zip(rows["low"], rows["high"], strict=True)]
    paired = f"By {main}, from resampling the guests. A difference within noise is a tie."
    text, number = st.column_config.TextColumn, st.column_config.NumberColumn
    columns = {
        "title": text("Model", pinned=True),
        main.lower(): number(main, format="%.3f", help=_meaning(main)),
        "range": text("95% range", help="Two ranges can overlap though one model is surely ahead."),
        "against_best": text("Against the best", help=paired),
        "against_baseline": text(f"Against {'popular' if board == 'lists' else 'average'}", help=paired),
        **({"choices": text("Settings chosen", help=CHOICES)} if rows["choices"].notna().any() else {}),
        **{metric.lower(): number(metric, format="%.3f", help=_meaning(metric)) for metric in others},
        "fit_seconds": number("Fit (s)", format="%.2f", help="Processor seconds to fit, its parts included."),
        "list_ms": number("List (ms)", format="%.1f", help="Milliseconds for one guest's top ten."),
    }
    table(rows, columns, name=TABLES[board].lower(), height="content")


def _cases(board: str, rows: pd.DataFrame) -> str:
    return CASES[board].format(rows["cases"].iloc[0])


def _meaning(metric: str) -> str:
    return MEANINGS[metric.lower().partition("@")[0]]

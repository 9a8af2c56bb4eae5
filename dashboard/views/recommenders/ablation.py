"""What each group of features is worth to the hybrid."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import intervals
from dashboard.charts.style import BAD, GOOD, MUTED
from dashboard.guard import action
from dashboard.widgets.elements import chart, panel, table
from dashboard.wording.verdicts import text_sentence
from engine.analysis.analysis import Analysis
from engine.explain.names import GROUP_NAMES
from engine.insights.recommenders.comparison import text_verdicts

VERDICT_COLOURS = {"better": GOOD, "tie": MUTED, "worse": BAD}
OWN = {"text": "With the review's own text", "sub_ratings": "With the review's own sub-ratings"}


def steps() -> None:
    if not session.current().has("ablation_steps"):
        return
    rows = session.ask(Analysis.table, "ablation_steps")
    added = rows.iloc[1:]
    caption = (
        f"Each group is added to those above it. With past stars alone the error is {rows['rmse'].iloc[0]:.3f}; "
        f"with everything, {rows['rmse'].iloc[-1]:.3f}."
    )
    with panel(text_sentence(session.ask(text_verdicts)), caption, help="A bar that crosses the dotted line is noise."):
        figure = intervals(
            added["added"].map(GROUP_NAMES),
            added["gain"],
            added["gain_low"],
            added["gain_high"],
            axis="Fall in the error (RMSE), with its 95% range",
            number="+.4f",
            colours=added["verdict"].map(VERDICT_COLOURS).tolist(),
            reference=0,
        )
        chart(figure.update_layout(height=max(figure.layout.height, 150)), "What each group of features adds")


def render() -> None:
    analysis = session.current()
    if not analysis.has("ablation_steps"):
        st.info("This needs the hybrid model, and enough rated reviews to score it on.", icon=":material/info:")
        return
    with panel("Step by step", "The hybrid, with each group added to those above it"):
        _table(_named_steps(session.ask(Analysis.table, "ablation_steps")), "ablation steps", "the step before")
    if not analysis.settings.full_ablation:
        st.button(
            "Try every combination",
            on_click=action(session.change_settings),
            args=("full_ablation=true",),
            disabled=not session.can_edit(),
        )
        st.caption(
            "Runs in the background. It adds NCF's embeddings, and figures to compare with “Personality Proxies”."
        )
    elif session.ready("ablation"):
        _combinations(session.ask(Analysis.table, "ablation_combinations"))
        if analysis.has("after_the_visit"):
            _after_the_visit(session.ask(Analysis.table, "after_the_visit"))


def _combinations(rows: pd.DataFrame) -> None:
    names = [", ".join(GROUP_NAMES[group] for group in groups.split("+")) for groups in rows["groups"]]
    caption = "The best of so many is partly luck: heed the ranges, not the order"
    with panel(f"All {len(rows)} combinations", caption):
        _table(rows.assign(name=names).sort_values("rmse"), "ablation combinations", "past stars alone")


def _after_the_visit(rows: pd.DataFrame) -> None:
    st.subheader("After the visit", anchor=False)
    st.markdown(
        "These models read the very review whose stars they guess, which **no recommender has in use**. They are here "
        "for comparison with published figures such as an RMSE of 0.65, and are on no leaderboard."
    )
    for own, part in rows.groupby("own", sort=False):
        with panel(f"{OWN[str(own)]}, the error falls to {part['rmse'].iloc[-1]:.2f}", "After the visit"):
            _table(_named_steps(part), f"after the visit, own {own}", "the step before")


def _named_steps(rows: pd.DataFrame) -> pd.DataFrame:
    first = rows["added"] == "ratings"
    names = rows["added"].map(GROUP_NAMES)
    return rows.assign(name=names.where(first, "+ " + names), verdict=rows["verdict"].mask(first))


def _table(rows: pd.DataFrame, name: str, other: str) -> None:
    ranges = [f"{row.gain:+.4f} ({row.gain_low:+.4f} to {row.gain_high:+.4f})" for row in rows.itertuples()]
    columns = {
        "name": "Features",
        "mae": st.column_config.NumberColumn("MAE", format="%.4f", help="The average miss in stars."),
        "rmse": st.column_config.NumberColumn("RMSE", format="%.4f", help="As MAE, with large misses counting more."),
        "range": "Fall in RMSE (95% range)",
        "verdict": f"Against {other}",
    }
    table(rows.assign(range=pd.Series(ranges, rows.index).where(rows["verdict"].notna())), columns, name=name)

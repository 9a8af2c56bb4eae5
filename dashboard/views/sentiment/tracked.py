"""The occasions and the saved questions, side by side."""

import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars, intervals
from dashboard.charts.style import tone
from dashboard.widgets import evidence
from dashboard.widgets.elements import panel
from dashboard.widgets.evidence import Evidence
from dashboard.wording import counted, plain
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope
from engine.insights.sentiment.themes import tracked_questions


def render(scope: Scope, dates: str) -> None:
    tracked = session.ask(tracked_questions, scope)
    if tracked.empty:
        return
    behind = [Evidence(row["label"], Search(scope=scope, theme=row["theme"])) for row in tracked.to_dict("records")]
    left, right = st.columns(2)
    saving = "To add one, ask it under “Reviews” and choose “Track as a theme”."
    with left, panel("Occasions and saved questions", f"Reviews that mention each, {dates}", help=saving):
        notes = [f"{share:.1%} of reviews" for share in tracked["share"]]
        evidence.clickable(bars(tracked["label"], tracked["reviews"], notes=notes), "Occasions and questions", behind)
    if tracked["low"].isna().all():
        return
    gaps = (tracked["rating"] - tracked["usual"])[tracked["side"] != 0]
    title = "Their stars"
    if len(gaps):
        first = tracked.loc[gaps.idxmin() if gaps.min() < 0 else gaps.idxmax()]
        title = f"“{plain(first['label'])}” comes with {'more' if first['side'] > 0 else 'fewer'} stars than the rest"
    with right, panel(title, "With 95% ranges. The dotted line is all reviews with text"):
        figure = intervals(
            *(tracked[name] for name in ("label", "rating", "low", "high")),
            colours=[tone(side) for side in tracked["side"]],
            reference=tracked["usual"].iloc[0],
            notes=[counted(n, "review") for n in tracked["reviews"]],
        )
        evidence.clickable(figure, "The stars of occasions and questions", behind)

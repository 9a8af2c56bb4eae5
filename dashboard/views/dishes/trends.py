"""Dishes that rose or fell in the last year."""

from dataclasses import replace

import streamlit as st

from dashboard import session
from dashboard.charts.dishes import changes
from dashboard.views.dishes.overall import SHOWN
from dashboard.views.dishes.parts import about, over_time, pick_point, pick_selection
from dashboard.widgets.elements import panel
from dashboard.wording import plain
from engine.clock import clock
from engine.insights.dishes import mentions, trends

_MEASURES = {  # what is compared, its number format, and the words for down and up
    "liked": ("The share who liked it", ".0%", ("Liked less", "Liked more")),
    "named": ("Its share of all dishes named", ".1%", ("Named less often", "Named more often")),
}


def render() -> None:
    which = pick_selection()
    movers = session.ask(trends.movers, which)
    if movers is None or not (now := session.ask(clock)):
        st.info("This needs dated reviews that name dishes, from each of the last two years.", icon=":material/info:")
        return
    chosen = (movers if len(movers) else session.ask(mentions.scores, which)).iloc[0]
    for column, (measure, (what, number, words)) in zip(st.columns(2), _MEASURES.items(), strict=True):
        rows = movers[movers["measure"] == measure].head(SHOWN)
        caption = f"{what}: {now.compare()}."
        if rows.empty:
            with column, panel(f"No dish is clearly {measure} more or less", caption):
                st.caption("Every difference is within what chance could explain.")
            continue
        first = rows.iloc[0]
        with column, panel(f"{words[int(first['side'] > 0)]} than a year ago: {plain(first['dish'])}", caption):
            figure = changes(rows, number=number, judged=measure == "liked")
            clicked = pick_point(figure, caption, rows, key=f"{measure} {which}")
        chosen = chosen if clicked is None else clicked
    over_time(replace(which, dish=chosen["dish"]), f"Over time: {plain(chosen['dish'])}")
    about(which, chosen)

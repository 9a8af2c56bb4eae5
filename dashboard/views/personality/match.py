"""Whether guests rate a restaurant higher when its other fans are like them."""

import streamlit as st

from dashboard import session
from dashboard.charts.basic import intervals
from dashboard.widgets.elements import chart, panel
from dashboard.wording import counted
from engine.insights.personality import profiles
from engine.personality.congruence import MIN_VENUES, MIN_VISITS

_STEPS = ("Least alike", "Less alike", "Middling", "More alike", "Most alike")
_METHOD = (
    "The guest is profiled from their reviews of other restaurants, and the restaurant from its other fans. Stars are "
    "counted against what that guest usually gives and that restaurant usually gets."
)


def render() -> None:
    effects, steps = session.ask(profiles.match_effect)
    if effects.empty:
        st.info(
            f"This takes {MIN_VISITS} rated visits to {MIN_VENUES} restaurants, by guests who also wrote "
            f"{session.ask(profiles.coverage).min_words} words about other restaurants. The file has fewer.",
            icon=":material/info:",
        )
        return
    effect, side = effects.iloc[0], profiles.match_side(effects)
    if side > 0:
        title = "Guests give more stars where the other fans are like them"
    elif side < 0:
        title = "Guests give fewer stars where the other fans are like them"
    else:
        title = "A personality match makes no clear difference to the stars"
    caption = f"{counted(effect['visits'], 'visit')} by {counted(effect['guests'], 'guest')}, with 95% ranges"
    with panel(title, caption, help=_METHOD):
        st.markdown(
            f"A match that is closer by one standard deviation goes with **{effect['stars']:+.3f} stars** "
            f"({effect['low']:+.3f} to {effect['high']:+.3f})."
        )
        axis = "Stars, against what the guest and the restaurant usually see"
        figure = intervals(_STEPS, steps["stars"], steps["low"], steps["high"], axis=axis, number="+.2f", reference=0)
        chart(figure, "Stars by how alike the guest and the restaurant's fans are")

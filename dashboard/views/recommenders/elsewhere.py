"""Where else one restaurant's unhappy guests go, and what they praise there."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.widgets import evidence
from dashboard.widgets.pickers import label_of
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.recommenders.elsewhere import FEWEST_GUESTS, FEWEST_MOVERS, Elsewhere, elsewhere
from engine.insights.restaurants.ratings import LOW_STARS
from engine.insights.reviews.search import Search
from engine.recommenders.visits import LIKED

TITLE = "Where its unhappy guests go"
SHOWN, QUOTED = 5, 3
_METHOD = (
    f"A guest is unhappy if their latest rating here is {LOW_STARS} stars or fewer, and liked a restaurant if their "
    f"latest there is {LIKED:g} or more, before or after. Only the restaurants in these reviews can be seen, and busy "
    f"ones nearby tend to lead. Nothing is shown of fewer than {FEWEST_GUESTS} guests."
)


def render(venue_id: str) -> None:
    """What goes under `TITLE`, in a file with reviewer ids and other restaurants."""
    found = session.ask(elsewhere, venue_id)
    unhappy = counted(found.unhappy, "unhappy guest")
    if found.unhappy < FEWEST_MOVERS:
        st.caption(f"Too few to tell: it has {unhappy}.", help=_METHOD)
    elif found.venues is None or found.cuisines is None:
        few = f"Too few to tell: fewer than {FEWEST_MOVERS} of its {unhappy} liked another restaurant in these reviews."
        st.caption(few, help=_METHOD)
    else:
        st.caption(f"Of its {unhappy}, {found.movers:,} liked another restaurant", help=_METHOD)
        with st.grid(2, min_column_width=320):
            with st.container():
                _places(found.venues, found.cuisines)
            with st.container():
                _praise(found)


def _places(venues: pd.DataFrame, cuisines: pd.DataFrame) -> None:
    st.markdown("**The restaurants that they liked**")
    if venues.empty:
        st.caption(f"They scatter: no one restaurant pleased {FEWEST_GUESTS} of them.")
    for venue in venues.head(SHOWN).itertuples():
        praise = f". They praise: {', '.join(map(str.lower, venue.praise[:3]))}" if venue.praise else ""
        _line(label_of(str(venue.Index)), venue, f", {venue.stars:.1f} ★{praise}")
    for cuisine in cuisines.head(max(min(SHOWN - len(venues), 3), 0)).itertuples():
        _line(f"{cuisine.Index}, anywhere", cuisine, "")


def _praise(found: Elsewhere) -> None:
    st.markdown("**What they praise elsewhere**")
    if found.praise is None or found.quotes is None:
        st.caption("Updating the analysis reads its reviews for what exactly guests praise.")
        return
    if found.praise.empty:
        st.caption(f"Nothing that {FEWEST_GUESTS} of them say.")
        return
    for point in found.praise.head(SHOWN).itertuples():
        missed = f", {point.faulted} of whom complained here under “{plain(point.theme)}”" if point.faulted else ""
        _line(str(point.label), point, missed, point=str(point.Index))
    quotes(found.quotes.head(QUOTED), length=160)


def _line(name: str, crowd: Any, more: str, *, point: str | None = None) -> None:
    behind = evidence.Evidence(f"{name}: by guests who were unhappy here", Search(rows=crowd.rows, point=point))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(f"{plain(name)}  \n:small[:gray[{counted(crowd.guests, 'guest')}{more}]]", width="stretch")
        evidence.button(counted(len(crowd.rows), "review"), behind)

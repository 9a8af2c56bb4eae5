"""One restaurant's personality, against its peers and on the map."""

import streamlit as st

from dashboard import session
from dashboard.charts import personality as charts
from dashboard.widgets.elements import chart, panel
from dashboard.widgets.pickers import pick_venue, venue_link
from dashboard.wording import counted, plain
from engine.insights.personality import profiles
from engine.personality.profiles import FAN_STARS, MIN_FANS
from engine.personality.traits import BRAND, POLES, TRAITS

MIN_FOR_MAP = 4
FANS = (
    f"A restaurant's personality is that of its fans: the guests who gave it more than {FAN_STARS} stars, or all its "
    "guests if the file has no stars. It reflects both who they are and what they found to write about."
)


def why_no_venues(covered: profiles.Coverage) -> str:
    if covered.venues == 1:
        return "A restaurant's profile says how its fans differ from other restaurants' fans. Add competitors' reviews."
    return f"A restaurant's profile takes {MIN_FANS} fans who wrote {covered.min_words} words of English between them."


def against_peers(venue_id: str) -> None:
    """A panel of the three brand traits, for any page about one restaurant."""
    _standing(venue_id, list(BRAND))


def render() -> None:
    covered = session.ask(profiles.coverage)
    if not covered.scored_venues:
        st.info(why_no_venues(covered), icon=":material/info:")
        return
    venue_id = pick_venue(width=420)
    left, right = st.columns(2)
    with left:
        scored = _standing(venue_id, [*BRAND, *TRAITS])
    if scored and covered.scored_venues >= MIN_FOR_MAP:
        with right:
            _map(venue_id)


def _standing(venue_id: str, shown: list[str]) -> bool:
    standing = session.ask(profiles.venue_against_peers, venue_id)
    if standing is None:
        with panel("No personality profile", help=FANS):
            st.caption(why_no_venues(session.ask(profiles.coverage)))
        return False
    traits = standing.traits.loc[shown]
    clear = traits[traits["side"] != 0]
    strongest = ((clear["score"] - clear["typical"]).abs() / (clear["high"] - clear["low"])).nlargest(2).index
    ends = [POLES[trait].high if clear["side"][trait] > 0 else POLES[trait].low for trait in strongest]
    title = f"Its fans sound more {' and more '.join(ends)}" if ends else "Its fans sound much like its peers' fans"
    peers = counted(standing.peers, "other restaurant") + (" of its cuisine" if standing.cuisine else "")
    caption = f"{counted(standing.fans, 'fan')} of all dates, with 95% ranges. Bands hold the middle 80% of {peers}"
    with panel(title, caption, help=FANS):
        chart(charts.profile(traits, clear=clear.index), "The restaurant's traits against those of its peers")
    return True


def _map(venue_id: str) -> None:
    venues, axes = session.ask(profiles.venue_map)
    alike = session.ask(profiles.most_alike, venue_id)
    caption = f"{counted(len(venues), 'restaurant')}. Each direction is named after the trait that it follows most"
    about = "The map flattens nine traits into two directions. The most alike are the nearest over all nine."
    with panel(f"{plain(alike['label'].iloc[0])} is the most alike", caption, help=about):
        chart(charts.venue_map(venues, axes, venue_id, alike.index), "A map of the restaurants by personality")
        with st.container(horizontal=True):
            for other, name in alike["label"].items():
                venue_link(str(other), plain(name))

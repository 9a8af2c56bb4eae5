"""One restaurant's personality, against its peers and on the map."""

import streamlit as st

from dashboard import session
from dashboard.charts import personality as charts
from dashboard.widgets.elements import chart, panel
from dashboard.widgets.pickers import pick_venue, venue_link
from dashboard.wording import counted, plain
from dashboard.wording import personality as wording
from engine.insights.personality import own_guests, profiles
from engine.personality.profiles import FAN_STARS, MIN_FANS
from engine.personality.traits import BRAND, TRAITS

MIN_FOR_MAP = 4
FANS = (
    f"A restaurant's personality is that of its fans: the guests who gave it more than {FAN_STARS} stars, or all its "
    "guests if the file has no stars. It reflects both who they are and what they found to write about."
)
_GUESTS = (
    "A restaurant's personality is its fans', so they are left out of its guests: the two would otherwise agree for "
    "being the same reviews. Congruence is 1 when both differ from the average in the same way on all nine traits, 0 "
    "when they are unrelated, and −1 when they are opposites."
)


def why_no_venues(covered: profiles.Coverage) -> str:
    if covered.venues == 1:
        return "A restaurant's profile says how its fans differ from other restaurants' fans. Add competitors' reviews."
    return f"A restaurant's profile takes {MIN_FANS} fans who wrote {covered.min_words} words of English between them."


def against_peers(venue_id: str) -> None:
    """A panel of the three brand traits, for any page about one restaurant. None where profiles are mostly noise."""
    if session.ask(profiles.reliable_traits, "venue") != []:
        _standing(venue_id, list(BRAND))


def render() -> None:
    covered = session.ask(profiles.coverage)
    if not covered.scored_venues:
        st.info(why_no_venues(covered), icon=":material/info:")
        return
    venue_id, shown = pick_venue(width=420), [*BRAND, *TRAITS]
    with st.grid(2, min_column_width=480):
        scored = _standing(venue_id, shown)
        if scored:
            _own_guests(venue_id, shown)
    if scored and covered.scored_venues >= MIN_FOR_MAP:
        _map(venue_id)


def _standing(venue_id: str, shown: list[str]) -> bool:
    standing = session.ask(profiles.venue_against_peers, venue_id)
    if standing is None:
        with panel("No personality profile", help=FANS):
            st.caption(why_no_venues(session.ask(profiles.coverage)))
        return False
    traits, reliable = standing.traits.loc[shown], session.ask(profiles.reliable_traits, "venue")
    strength = (traits["score"] - traits["typical"]).abs() / (traits["high"] - traits["low"])
    title = wording.against_peers(traits["side"], strength, reliable)
    peers = counted(standing.peers, "other restaurant") + (" of its cuisine" if standing.cuisine else "")
    caption = f"{counted(standing.fans, 'fan')} of all dates, with 95% ranges. Bands hold the middle 80% of {peers}"
    with panel(title, caption, help=FANS):
        figure = charts.profile(traits, clear=traits.index[traits["side"] != 0])
        chart(figure, "The restaurant's traits against those of its peers")
    return True


def _own_guests(venue_id: str, shown: list[str]) -> None:
    stored = session.current().has(own_guests.TABLE)
    found = session.ask(own_guests.venue_against_guests, venue_id) if stored else None
    if found is None:
        covered = session.ask(profiles.coverage)
        with panel("Is it like its own guests?", help=_GUESTS):
            if not stored:
                st.caption("Updating the analysis adds this comparison.")
            elif not covered.has_ratings:
                st.caption("This takes stars, to tell its fans from its other guests.")
            else:
                st.caption(f"This takes {MIN_FANS} guests who are not its fans, and {covered.min_words} words by them.")
        return
    reliable = session.ask(profiles.reliable_traits, "venue")
    read = "as they write of other restaurants" if found.elsewhere else "as they write of it"
    caption = f"Its {counted(found.n_fans, 'fan')}, against {counted(found.n_guests, 'other guest')} {read}"
    with panel(wording.congruence_title(found, reliable), caption, help=_GUESTS):
        figure = charts.two_profiles(found.venue.loc[shown], found.guests.loc[shown], ("The restaurant", "Its guests"))
        chart(figure, "The restaurant's traits against those of its own guests, with 95% ranges")
        st.markdown(wording.congruence_sentences(found, reliable))


def _map(venue_id: str) -> None:
    venues, axes = session.ask(profiles.venue_map)
    alike = session.ask(profiles.most_alike, venue_id)
    caption = f"{counted(len(venues), 'restaurant')}. Each direction is named after the trait that it follows most"
    about = "The map flattens nine traits into two directions. The most alike are the nearest over all nine."
    reliable, nearest = session.ask(profiles.reliable_traits, "venue"), plain(alike["label"].iloc[0])
    title = f"{nearest} {'is' if reliable else 'may be'} the most alike"
    with panel("Which are alike here is mostly noise" if reliable == [] else title, caption, help=about):
        chart(charts.venue_map(venues, axes, venue_id, alike.index), "A map of the restaurants by personality")
        with st.container(horizontal=True):
            for other, name in alike["label"].items():
                venue_link(str(other), plain(name))

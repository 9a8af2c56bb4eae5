"""Choosing a restaurant or a guest, and links to a restaurant."""

from typing import Any

from dashboard import session
from dashboard.widgets import controls
from engine.insights.explanations.evidence import find_guest
from engine.insights.recommenders.comparison import frequent_guests, tested_guests
from engine.insights.restaurants.venues import venue_choices, venue_labels
from engine.personality.pseudonyms import pseudonym
from engine.source import Source

NEWCOMER = "A newcomer"
_NO_GUEST = "No guest in these reviews is called “{}”."
_NOT_TESTED = "No tested list is kept for “{}”. Choose “From all reviews”, or another guest."


def pick_venue(label: str = "Restaurant", **more: Any) -> str:
    """The id of the restaurant that the page is about."""
    return controls.choose_subject(label, "venue", _offered(), missing=why_no_venue, **more)


def pick_any_venue(label: str = "Restaurant", *, name: str = "venue", **more: Any) -> str | None:
    """The id of a restaurant to narrow the page to, or None for all. An only restaurant is no choice."""
    if not (several_venues() or controls.asked(name)):
        return None
    more.setdefault("placeholder", "All restaurants")
    return controls.choose_any(label, name, _offered(), missing=why_no_venue, naming=label_of, **more)


def several_venues() -> bool:
    """Whether the analysis has more than one restaurant, whatever the filters."""
    return len(session.ask_of(session.whole(), venue_labels)) > 1


def why_no_venue(venue: str) -> str:
    labels = session.ask_of(session.whole(), venue_labels)
    if venue not in labels.index and venue not in labels.tolist():
        return f"This analysis has no review of a restaurant “{venue}”."
    if session.current().only:
        return f"The filters leave no review of {label_of(venue)}. Clear them, or choose another restaurant."
    return f"The screening leaves no review of {label_of(venue)}."


def venue_link(venue_id: str, label: str) -> None:
    """A link, labelled in Markdown, to a restaurant's page."""
    controls.link("venue", label, venue=venue_id)


def label_of(venue_id: str) -> str:
    """The name that tells a restaurant from its namesakes, as plain text."""
    return str(session.ask_of(session.whole(), venue_labels).get(venue_id, venue_id))


def guest_names(*, tested: bool = False) -> dict[str, str]:
    """The id behind each pseudonym, of the guests with most reviews or of those whose tested lists are kept."""
    return {pseudonym(user): user for user in session.ask(tested_guests if tested else frequent_guests)["user_id"]}


def pick_guest(*, tested: bool = False) -> tuple[str | None, str]:
    """The id and the pseudonym of the guest that the page is about. A newcomer has no id, and was never tested."""
    names: dict[str, str | None] = {**guest_names(tested=tested), **({} if tested else {NEWCOMER: None})}
    for typed in controls.asked("guest"):
        if (
            typed not in names
            and (user_id := session.ask(find_guest, typed))
            and (not tested or user_id in names.values())
        ):
            names[typed] = user_id
    name = controls.choose_subject(
        "Guest",
        "guest",
        list(names),
        missing=(_NOT_TESTED if tested else _NO_GUEST).format,
        accept_new_options=True,
        help="The guests with most reviews, under made-up names. For any other, type their made-up name"
        + (" or reviewer id." if session.can_edit() else "."),
    )
    user_id = names[name]
    return user_id, NEWCOMER if user_id is None else pseudonym(user_id)


def _offered() -> dict[str, str]:
    return session.ask(offered_venues)


def offered_venues(source: Source) -> dict[str, str]:
    return venue_choices(source).to_dict()

"""The choices that the page's tabs share."""

from dashboard import session
from dashboard.widgets import controls
from dashboard.widgets.pickers import pick_any_venue
from engine.insights.restaurants.venues import venue_choices
from engine.insights.scope import ALL, Scope, focus

LENGTHS = {
    "7d": {"days": 7},
    "30d": {"days": 30},
    "3m": {"months": 3},
    "6m": {"months": 6},
    "12m": {"months": 12},
}
LENGTH_LABELS = {key: f"{n} {unit}" for key, length in LENGTHS.items() for unit, n in length.items()}


def restaurants(*, only_own: bool = True) -> Scope:
    """One restaurant or else all. With `only_own`, all are the analyst's own, unless the market is asked for too."""
    choices, own = session.ask(venue_choices), session.ask(focus)
    if len(choices) < 2 and not controls.asked("venue"):
        return ALL
    narrowed = only_own and own != ALL and len(own.venue_ids or ()) < len(choices)
    all_of = "Your restaurants" if narrowed and controls.asked("market") != ["true"] else "All restaurants"
    if venue_id := pick_any_venue(label_visibility="collapsed", placeholder=all_of, width=200):
        return Scope.of(venue_id)
    return own if narrowed and not controls.toggle("The market too", "market") else ALL

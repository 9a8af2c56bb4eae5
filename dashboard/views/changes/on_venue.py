"""The parts of this page that one restaurant's page shows too. Each draws nothing where there is nothing to say."""

from dashboard import session
from dashboard.views.changes import entries, moves
from dashboard.views.changes.actions import PAGE_SIZE, card, record_button
from dashboard.views.changes.inbox import link_changes
from dashboard.widgets import controls
from dashboard.widgets.elements import panel
from dashboard.wording import counted
from engine.insights.actions import records
from engine.insights.inbox import lists
from engine.insights.restaurants.changes import latest_changes
from engine.insights.scope import Scope

__all__ = ["actions", "alerts", "record_button"]

_MOST_INCIDENTS = 2


def alerts(venue_id: str) -> None:
    """Its recent incidents that are still open, and a move beyond chance."""
    found, period = session.ask(lists.recent_incidents, Scope.of(venue_id))
    if len(found):
        title = f":orange[:material/emergency:] {counted(len(found), 'incident')} not yet handled"
        with panel(title, str(period or "")):
            entries.show(found.head(_MOST_INCIDENTS), lists.incident_quotes)
            if len(found) > _MOST_INCIDENTS:
                controls.link("changes", f":violet[See all {len(found):,} →]", venue=venue_id, **link_changes())
    moved = session.ask(latest_changes).moves
    for move in moved[moved["venue_id"] == venue_id].to_dict("records"):
        moves.card(move, link=False)


def actions(venue_id: str) -> None:
    recorded = session.ask(records.actions, Scope.of(venue_id))
    for each in recorded[:PAGE_SIZE]:
        card(each, link=False)
    if len(recorded) > PAGE_SIZE:
        controls.link("changes", f":violet[See all {len(recorded):,} actions →]", tab="actions", venue=venue_id)

"""From a recommendation to its explanation."""

from dashboard import session
from dashboard.widgets import controls
from engine.insights.explanations.cases import explained_models
from engine.personality.pseudonyms import pseudonym

_HELP = "The reasons of today's model, which has learned from all the reviews"


def why_link(model: str, user_id: str, venue_id: str) -> None:
    """Shows nothing for a list model that has no explanations."""
    if model not in explained_models(session.current()):
        return
    guest = pseudonym(user_id)
    controls.link("explanations", ":violet[Why?]", help=_HELP, explain=model, tab="why", guest=guest, venue=venue_id)

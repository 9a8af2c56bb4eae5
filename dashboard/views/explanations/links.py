"""From a recommendation to its explanation."""

from dashboard import session
from dashboard.widgets import controls
from dashboard.widgets.lists import asked_wishes
from engine.explain.registry import has_tested_fit
from engine.insights.explanations.cases import explained_models
from engine.personality.pseudonyms import pseudonym


def why_link(model: str, user_id: str, venue_id: str, *, tested: bool, wished: bool) -> None:
    """To the fit that made the list, under the page's filters if `wished`. Nothing, if that fit has no explanations."""
    analysis = session.current()
    if model not in explained_models(analysis) or (tested and not has_tested_fit(analysis, model)):
        return
    which = {"lists": "tested"} if tested else asked_wishes() if wished else {}
    case = {"explain": model, "tab": "why", "guest": pseudonym(user_id), "venue": venue_id}
    controls.link("explanations", ":violet[Why?]", icon=None, help=None, **case, **which)

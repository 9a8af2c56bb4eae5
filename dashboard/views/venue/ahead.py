"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from dashboard.views.overview.ahead import trend_and_spread
from dashboard.widgets.pickers import offered_venues
from engine.insights.dishes import mentions
from engine.insights.inbox.lists import recent_incidents
from engine.insights.personas.audiences import audience
from engine.insights.personas.structure import guests_form_groups
from engine.insights.problems.history import history
from engine.insights.problems.particulars import particulars
from engine.insights.problems.quotes import quotes_for
from engine.insights.problems.ranking import SHOWN, loved_for, problems
from engine.insights.problems.remarks import remarks
from engine.insights.problems.rivals import differences, rivals
from engine.insights.problems.staff import staff
from engine.insights.problems.window import lately
from engine.insights.restaurants.changes import latest_changes
from engine.insights.restaurants.ratings import sub_ratings
from engine.insights.reviews.search import Search, find
from engine.insights.scope import Scope


def _first(ahead: Ahead) -> str:
    """Much of what is read for this restaurant serves every other."""
    return next(iter(ahead.ask(offered_venues)))


def _points(ahead: Ahead) -> None:
    always = Scope.of(venue_id := _first(ahead))
    scope = ahead.ask(lately, always)
    worst, best = ahead.ask(problems, scope, None)[:SHOWN], ahead.ask(loved_for, scope)
    ahead.ask(quotes_for, worst)
    ahead.ask(quotes_for, best, 1)
    for found in worst:
        ahead.ask(history, found)
    for found in (*worst, *best):
        ahead.ask(particulars, found, 3)
    ahead.ask(remarks, scope)
    ahead.ask(staff, scope)
    ahead.ask(recent_incidents, always)
    ahead.ask(latest_changes)
    if others := ahead.ask(rivals, venue_id):
        ahead.ask(differences, scope, Scope(tuple(others), scope.period))
    trend_and_spread(ahead, always)
    ahead.ask(sub_ratings, always)
    ahead.ask(find, Search(scope=always, with_text=True), limit=3)


def _dishes(ahead: Ahead) -> None:
    ahead.ask(mentions.scores, mentions.FOOD.at(_first(ahead)))


def _guests(ahead: Ahead) -> None:
    if ahead.whole.ask(guests_form_groups):
        ahead.whole.ask(audience, _first(ahead))


OPENS_WITH = {"themes": _points, "food": _dishes, "personas": _guests}

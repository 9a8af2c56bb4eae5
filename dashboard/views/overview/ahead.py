"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from dashboard.views.overview.findings import SHOWN
from engine.insights.findings import findings
from engine.insights.restaurants import ratings
from engine.insights.restaurants.changes import shift
from engine.insights.reviews.languages import weak_shares
from engine.insights.scope import Scope, focus


def trend_and_spread(ahead: Ahead, scope: Scope) -> None:
    if ahead.ask(ratings.totals, scope).dates:
        ahead.ask(ratings.over_time, ahead.ask(ratings.time_grain, scope), scope)
        ahead.ask(shift, scope)
    ahead.ask(ratings.star_shares, scope)


def _overview(ahead: Ahead) -> None:
    ahead.ask(findings, SHOWN)
    ahead.ask(weak_shares)
    scope = ahead.ask(focus)
    ahead.ask(ratings.totals, scope.rest)
    trend_and_spread(ahead, scope)


OPENS_WITH = {"screening": _overview}

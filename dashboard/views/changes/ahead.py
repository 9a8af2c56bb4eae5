"""What the page opens with, to be read ahead."""

import pandas as pd

from dashboard.views.changes.moves import SHOWN, WATCHED
from engine.analysis.analysis import Analysis
from engine.insights.actions.verdicts import verdicts
from engine.insights.findings import move_quote
from engine.insights.inbox import lists
from engine.insights.inbox.marks import arrivals
from engine.insights.restaurants.changes import latest_changes
from engine.insights.scope import focus


def _moves(analysis: Analysis) -> None:
    found = latest_changes(analysis)
    for move in pd.concat([found.moves.head(SHOWN), found.moves.tail(SHOWN), found.watch.head(WATCHED)]).to_dict(
        "records"
    ):
        move_quote(analysis, move)


def _inbox(analysis: Analysis) -> None:
    scope = focus(analysis)
    _, period = lists.recent_incidents(analysis, scope)
    tray = lists.Tray(scope, new=True) if any(arrivals(analysis)) else lists.Tray(scope.during(period))
    lists.incidents(analysis, tray)
    lists.unhappy(analysis, tray)


OPENS_WITH = {"screening": [_inbox, _moves], "themes": [verdicts]}

"""What the page opens with, to be read ahead."""

import pandas as pd

from dashboard.shell.read_ahead import Ahead
from dashboard.views.changes.moves import SHOWN, WATCHED
from engine.insights.actions.verdicts import verdicts
from engine.insights.findings import move_quote
from engine.insights.inbox import lists
from engine.insights.inbox.marks import arrivals
from engine.insights.restaurants.changes import latest_changes
from engine.insights.scope import focus


def _inbox(ahead: Ahead) -> None:
    scope = ahead.ask(focus)
    _, period = ahead.ask(lists.recent_incidents, scope)
    new = any(ahead.ask(arrivals))
    tray = lists.Tray(scope.during(None if new else period), new=new, status="open")
    ahead.ask(lists.incidents, tray)
    ahead.ask(lists.unhappy, tray)


def _other_tabs(ahead: Ahead) -> None:
    found = ahead.ask(latest_changes)
    shown = pd.concat([found.moves.head(SHOWN), found.moves.tail(SHOWN), found.watch.head(WATCHED)])
    for move in shown.to_dict("records"):
        ahead.ask(move_quote, move)
    ahead.ask(verdicts)


OPENS_WITH = {"screening": _inbox}
LEADS_TO = {"themes": _other_tabs}

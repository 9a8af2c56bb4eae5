"""What the page opens with, to be read ahead."""

import pandas as pd

from dashboard.views.changes.moves import SHOWN
from engine.analysis.analysis import Analysis
from engine.insights.findings import move_quote
from engine.insights.restaurants.changes import latest_changes


def _moves(analysis: Analysis) -> None:
    moves = latest_changes(analysis).moves
    for move in pd.concat([moves.head(SHOWN), moves.tail(SHOWN)]).to_dict("records"):
        move_quote(analysis, move)


OPENS_WITH = {"screening": [_moves]}

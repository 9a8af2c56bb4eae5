"""What the page opens with, to be read ahead."""

import pandas as pd

from dashboard.views.changes.moves import SHOWN
from engine.analysis.analysis import Analysis
from engine.insights.findings import reviews_behind
from engine.insights.periods import Periods
from engine.insights.restaurants.changes import changes
from engine.insights.reviews.search import clearest


def _moves(analysis: Analysis) -> None:
    moves = changes(analysis, Periods()).moves
    for move in pd.concat([moves.head(SHOWN), moves.tail(SHOWN)]).to_dict("records"):
        clearest(analysis, reviews_behind(move, Periods()))


OPENS_WITH = {"screening": [_moves]}

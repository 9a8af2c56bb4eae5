"""What each page asks for when it opens, so that it can be asked ahead."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd

from dashboard.sections.changes import SHOWN
from engine.analysis.analysis import Analysis
from engine.errors import UserError
from engine.insights import (
    dishes,
    personality,
    personas,
    personas_venues,
    reviews,
    themes,
    topics_shares,
    topics_words,
    venues,
)
from engine.insights.changes import changes
from engine.insights.competitors import competitors
from engine.insights.findings import findings, reviews_behind
from engine.insights.periods import Periods


def ask_for_openings(analysis: Analysis) -> None:
    for stage, ask in _OPENINGS:
        with suppress(UserError, OSError):  # the page that needs it will say what is wrong
            if threading.main_thread().is_alive() and analysis.ran(stage):
                ask(analysis)


def _first_venue(analysis: Analysis) -> None:
    for venue_id in venues.venue_choices(analysis).index[:1]:
        competitors(analysis, venue_id)
        if analysis.ran("personas"):
            personas_venues.audience(analysis, venue_id)


def _moves(analysis: Analysis) -> None:
    moves = changes(analysis, Periods()).moves
    for move in pd.concat([moves.head(SHOWN), moves.tail(SHOWN)]).to_dict("records"):
        reviews.clearest(analysis, reviews_behind(move, Periods()))


_OPENINGS: tuple[tuple[str, Callable[[Analysis], object]], ...] = (
    ("screening", findings),
    ("food", partial(dishes.by_venue, scope=dishes.FOOD)),
    ("screening", _first_venue),
    ("screening", _moves),
    ("topics", topics_shares.prevalence),
    ("topics", topics_words.group_words),
    ("food", partial(dishes.totals, scope=dishes.FOOD)),
    ("sentiment", themes.theme_summary),
    ("personality", personality.coverage),
    ("personas", personas.cards),
    ("personas", personas.one_visit_share),
)

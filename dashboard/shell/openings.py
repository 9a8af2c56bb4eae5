"""What each page asks for when it opens, so that it can be asked ahead."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd

from dashboard.views.changes.moves import SHOWN
from engine.analysis.analysis import Analysis
from engine.errors import UserError
from engine.insights.dishes import mentions
from engine.insights.findings import findings, reviews_behind
from engine.insights.periods import Periods
from engine.insights.personality import profiles
from engine.insights.personas import audiences, portraits
from engine.insights.restaurants import venues
from engine.insights.restaurants.changes import changes
from engine.insights.restaurants.competitors import competitors
from engine.insights.reviews import search
from engine.insights.sentiment import themes
from engine.insights.topics import shares, words


def ask_for_openings(analysis: Analysis) -> None:
    for stage, ask in _OPENINGS:
        with suppress(UserError, OSError):  # the page that needs it will say what is wrong
            if threading.main_thread().is_alive() and analysis.ran(stage):
                ask(analysis)


def _first_venue(analysis: Analysis) -> None:
    for venue_id in venues.venue_choices(analysis).index[:1]:
        competitors(analysis, venue_id)
        if analysis.ran("personas"):
            audiences.audience(analysis, venue_id)


def _moves(analysis: Analysis) -> None:
    moves = changes(analysis, Periods()).moves
    for move in pd.concat([moves.head(SHOWN), moves.tail(SHOWN)]).to_dict("records"):
        search.clearest(analysis, reviews_behind(move, Periods()))


_OPENINGS: tuple[tuple[str, Callable[[Analysis], object]], ...] = (
    ("screening", findings),
    ("food", partial(mentions.by_venue, scope=mentions.FOOD)),
    ("screening", _first_venue),
    ("screening", _moves),
    ("topics", shares.prevalence),
    ("topics", words.group_words),
    ("food", partial(mentions.totals, scope=mentions.FOOD)),
    ("sentiment", themes.theme_summary),
    ("personality", profiles.coverage),
    ("personas", portraits.cards),
    ("personas", portraits.one_visit_share),
)

"""Pages share many of their queries, which on a large analysis take most of their time."""

import pickle
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial

import pandas as pd
from cachetools import LRUCache, cached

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

MOST_BYTES = 256 * 2**20
LARGE = 100_000  # reviews, from which it pays to read ahead
_MOVES = 8  # in each direction


class Remembering(Analysis):
    """Answers a repeated query from memory. Two people who ask at once wait for one answer."""

    _read_ahead_for = ""

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        key = self.root, self.results_key, self.only, sql, pickle.dumps(parameters)
        return _answer(key, partial(super().query, sql, **parameters)).copy(deep=False)

    def read_ahead(self) -> None:
        """Starts on what the other pages open with, while the first one is being read."""
        if self.manifest.n_reviews >= LARGE and not self.running and self._read_ahead_for != self.results_key:
            self._read_ahead_for = self.results_key
            threading.Thread(target=self._ask_for_openings).start()  # DuckDB aborts if a daemon is cut off at exit

    def _ask_for_openings(self) -> None:
        for stage, ask in _OPENINGS:
            with suppress(UserError, OSError):  # the page that needs it will say what is wrong
                if threading.main_thread().is_alive() and self.ran(stage):
                    ask(self)


def _first_venue(analysis: Analysis) -> None:
    for venue_id in venues.venue_choices(analysis).index[:1]:
        competitors(analysis, venue_id)
        if analysis.ran("personas"):
            personas_venues.audience(analysis, venue_id)


def _moves(analysis: Analysis) -> None:
    moves = changes(analysis, Periods()).moves
    for move in pd.concat([moves.head(_MOVES), moves.tail(_MOVES)]).to_dict("records"):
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


@cached(
    LRUCache(MOST_BYTES, getsizeof=lambda frame: int(frame.memory_usage(deep=True).sum()) + 10_000),
    key=lambda key, _: key,
    condition=threading.Condition(),
)
def _answer(key: Hashable, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    return compute()

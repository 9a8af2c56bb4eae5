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
from engine.insights import dishes, personality, personas, themes, topics_shares, topics_words
from engine.insights.findings import findings

MOST_BYTES = 256 * 2**20
LARGE = 100_000  # reviews, from which it pays to read ahead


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
            threading.Thread(target=self._ask_for_openings, daemon=True).start()

    def _ask_for_openings(self) -> None:
        for stage, ask in _OPENINGS:
            with suppress(UserError, OSError):  # the page that needs it will say what is wrong
                if self.ran(stage):
                    ask(self)


_OPENINGS: tuple[tuple[str, Callable[[Analysis], object]], ...] = (
    ("screening", findings),
    ("food", partial(dishes.by_venue, scope=dishes.FOOD)),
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

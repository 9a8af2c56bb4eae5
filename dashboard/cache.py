"""Pages share many of their queries, which on a large analysis take most of their time."""

import pickle
import threading
from collections.abc import Callable, Hashable
from functools import partial

import pandas as pd
from cachetools import LRUCache, cached

from engine.analysis.analysis import Analysis

MOST_BYTES = 256 * 2**20
LARGE = 100_000  # reviews, from which it pays to read ahead


class CachedAnalysis(Analysis):
    """Answers a repeated query from memory. Two people who ask at once wait for one answer."""

    _read_ahead_for = ""

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        key = self.root, self.results_key, self.only, sql, pickle.dumps(parameters)
        return _answer(key, partial(super().query, sql, **parameters)).copy(deep=False)

    def read_ahead(self) -> None:
        """Starts on what the other pages open with, while the first one is being read."""
        if self.manifest.n_reviews >= LARGE and not self.running and self._read_ahead_for != self.results_key:
            from dashboard.shell.openings import (
                ask_for_openings,  # every page's imports, which the first need not wait for
            )

            self._read_ahead_for = self.results_key
            # No daemon: DuckDB aborts if one is cut off at exit.
            threading.Thread(target=ask_for_openings, args=(self,)).start()


@cached(
    LRUCache(MOST_BYTES, getsizeof=lambda frame: int(frame.memory_usage(deep=True).sum()) + 10_000),
    key=lambda key, _: key,
    condition=threading.Condition(),
)
def _answer(key: Hashable, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    return compute()

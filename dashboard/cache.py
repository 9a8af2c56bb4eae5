"""Pages share many of their queries, which on a large analysis take most of their time."""

import pickle
import threading
from collections.abc import Callable, Hashable
from functools import partial

import pandas as pd
from cachetools import LRUCache, cached

from engine.analysis.analysis import Analysis
from engine.analysis.sharing.viewing import ViewedAnalysis

MOST_BYTES = 256 * 2**20


class CachedAnalysis(Analysis):
    """Answers a repeated query from memory. Two people who ask at once wait for one answer."""

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        key = self.root, self.results_key, self.only, sql, pickle.dumps(parameters)
        return _answer(key, partial(super().query, sql, **parameters)).copy(deep=False)


class CachedViewedAnalysis(CachedAnalysis, ViewedAnalysis):
    """Its `results_key` holds what is shown, so it never gets an answer that was meant for an analyst."""


@cached(
    LRUCache(MOST_BYTES, getsizeof=lambda frame: int(frame.memory_usage(deep=True).sum()) + 10_000),
    key=lambda key, _: key,
    condition=threading.Condition(),
)
def _answer(key: Hashable, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    return compute()

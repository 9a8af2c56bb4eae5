"""Pages and people share their queries and figures, which on a large analysis take most of a page's time."""

import inspect
import io
import pickle
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

import pandas as pd
from cachetools import LRUCache, cached

from engine.analysis.analysis import Analysis
from engine.analysis.filters import EVERYTHING
from engine.analysis.sharing.viewing import ViewedAnalysis
from engine.insights.scope import NARROWED

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

MOST_BYTES = 256 * 2**20


class CachedAnalysis(Analysis):
    """Answers a repeated query from memory, under any filter if it reads no view that they narrow."""

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        only = self.only if NARROWED.search(sql) else EVERYTHING
        key = self.root, self.results_key, only, sql, _spelled(parameters)
        return _remembered(key, partial(super().query, sql, **parameters)).copy(deep=False)

    def recall(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return ask(self, function, *args, **kwargs)


class CachedViewedAnalysis(CachedAnalysis, ViewedAnalysis):
    """Its `results_key` holds what is shown, so it never gets an answer that was meant for an analyst."""


def ask(
    analysis: Analysis,
    function: Callable[Concatenate[Any, Arguments], Answer],
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Answer:
    """A copy of `function(analysis, ...)`, which is cached until the analysis' tables or edits change."""
    function = inspect.unwrap(function)  # a `recalled` one would wait for itself
    name = function.__module__, function.__qualname__
    key = analysis.root, analysis.revision, analysis.only, name, _spelled((args, kwargs))
    return pickle.loads(_remembered(key, lambda: pickle.dumps(function(analysis, *args, **kwargs))))


def _spelled(values: object) -> bytes:
    """The same for equal values, whether or not their parts are the same objects."""
    pickler = pickle.Pickler(written := io.BytesIO())
    pickler.fast = True
    pickler.dump(values)
    return written.getvalue()


def _size(answer: pd.DataFrame | bytes) -> int:
    return 10_000 + (len(answer) if isinstance(answer, bytes) else int(answer.memory_usage(deep=True).sum()))


@cached(LRUCache(MOST_BYTES, getsizeof=_size), key=lambda key, _: key, condition=threading.Condition())
def _remembered(key: Hashable, compute: Callable[[], Any]) -> Any:
    """Two people who ask at once wait for one answer."""
    return compute()

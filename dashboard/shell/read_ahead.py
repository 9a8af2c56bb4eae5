"""Reads what the other pages open with, under the same filters, while one is being looked at.

A page declares that in its `ahead.py`, as `OPENS_WITH`: by the stage that it needs, a function that asks what the page
asks, with the same arguments. `LEADS_TO` is likewise for its slow next clicks, and is read after all the openings.
"""

import functools
import gc
import importlib
import importlib.util
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import product
from typing import Any, Concatenate

from dashboard import cache
from dashboard.cache import Answer, Arguments
from dashboard.shell.navigation import VIEWS
from engine.analysis.analysis import Analysis
from engine.errors import UserError
from engine.insights.restaurants.ratings import totals

LARGE = 10_000  # reviews, from which it pays

_turn = threading.Condition()
_pages_running = 0
_latest: tuple[Analysis, str] | None = None  # with its results' key. Only this one is read on


class _Superseded(Exception):
    pass


class Ahead:
    def __init__(self, analysis: Analysis, job: object, whole: "Ahead | None" = None) -> None:
        self.analysis, self._job, self.whole = analysis, job, whole or self

    def ask(
        self,
        function: Callable[Concatenate[Any, Arguments], Answer],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Answer:
        """As `session.ask`, once no page is running."""
        with _turn:
            _turn.wait_for(lambda: not _pages_running)
        if _latest is not self._job or not threading.main_thread().is_alive():
            raise _Superseded
        return cache.ask(self.analysis, function, *args, **kwargs)


@contextmanager
def after(filtered: Analysis, whole: Analysis) -> Iterator[None]:
    """Around a page's run: the reading waits for it, and then goes on with its analysis."""
    global _pages_running
    with _turn:
        _pages_running += 1
    try:
        yield
    finally:
        with _turn:
            _pages_running -= 1
            _turn.notify_all()
        with suppress(UserError):  # the page has just deleted it
            _start(filtered, whole)


def _start(filtered: Analysis, whole: Analysis) -> None:
    global _latest
    job = filtered, filtered.results_key
    if job != _latest and whole.manifest.n_reviews >= LARGE and not whole.running:
        _latest = job
        # No daemon: DuckDB aborts if one is cut off.
        threading.Thread(target=_read_all, args=(Ahead(filtered, job, Ahead(whole, job)),)).start()


def _read_all(filtered: Ahead) -> None:
    with suppress(_Superseded):
        for part, view in product(("OPENS_WITH", "LEADS_TO"), VIEWS):
            ahead = filtered if view.filtered else filtered.whole
            if importlib.util.find_spec(module := f"dashboard.views.{view.name}.ahead"):
                for stage, read in getattr(importlib.import_module(module), part, {}).items():
                    with suppress(UserError, OSError):  # the page that needs it will say what is wrong
                        if ahead.analysis.ran(stage) and ahead.ask(totals).reviews:
                            read(ahead)
        _freeze_once()


@functools.cache
def _freeze_once() -> None:
    """Most modules are imported by now, and a garbage collection that walks them stalls a page for 0.1 s."""
    gc.collect()
    gc.freeze()

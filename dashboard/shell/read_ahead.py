"""Reads what the other pages open with, while the first is being looked at.

A page declares that in its `ahead.py`, as `OPENS_WITH`: functions of an analysis, by the stage that they need.
"""

import importlib
import importlib.util
import threading
from contextlib import suppress
from weakref import WeakKeyDictionary

from dashboard.shell.navigation import VIEWS
from engine.analysis.analysis import Analysis
from engine.errors import UserError

LARGE = 100_000  # reviews, from which it pays

_read: WeakKeyDictionary[Analysis, str] = WeakKeyDictionary()


def start(analysis: Analysis) -> None:
    if analysis.manifest.n_reviews >= LARGE and not analysis.running and _read.get(analysis) != analysis.results_key:
        _read[analysis] = analysis.results_key
        threading.Thread(target=_read_all, args=(analysis,)).start()  # no daemon: DuckDB aborts if one is cut off


def _read_all(analysis: Analysis) -> None:
    for module in filter(importlib.util.find_spec, (f"dashboard.views.{view.name}.ahead" for view in VIEWS)):
        for stage, questions in importlib.import_module(module).OPENS_WITH.items():
            for ask in questions:
                with suppress(UserError, OSError):  # the page that needs it will say what is wrong
                    if threading.main_thread().is_alive() and analysis.ran(stage):
                        ask(analysis)

"""The worker processes for per-review work.

spaCy and torch may be imported only here, and XGBoost never: torch and XGBoost in one process crash on macOS.
loky starts workers without copying the parent and without importing its main script, so callers need no main guard.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import TypeVar

import loky

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 8  # each holds its own copy of the models
IDLE_SECONDS = 120
_THREADS = "AFTERTASTE_THREADS"
_ONE_THREAD = dict.fromkeys(
    (_THREADS, "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# loky takes 300 MB of growth for a leak and restarts the worker, but importing spaCy alone is more.
_WORKER_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}


def threads() -> int:
    """How many cores this process may use: all of them, or one inside a worker."""
    return int(os.environ.get(_THREADS) or loky.cpu_count())


def workers() -> int:
    return min(threads(), MAX_WORKERS)


def pool() -> Executor:
    return loky.get_reusable_executor(max_workers=workers(), timeout=IDLE_SECONDS, env=_WORKER_ENVIRONMENT)


def map_apart(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `function(item)` for each item, in order, computed in the worker processes."""
    return pool().map(function, items)

"""The worker processes for per-review work.

spaCy and torch may be imported only here, and XGBoost never: torch and XGBoost in one process crash on macOS.
loky starts workers without copying the parent and without importing its main script, so callers need no main guard.
"""

import gc
import multiprocessing
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TypeVar

import loky
import psutil

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 8  # each holds its own copy of the models
IDLE_SECONDS = 120
_NEW_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_THREADS = "AFTERTASTE_THREADS"
_ONE_THREAD = dict.fromkeys(
    (_THREADS, "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# loky takes 300 MB of growth for a leak and restarts the worker, but importing spaCy alone is more.
_WORKER_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}
_asker = ThreadPoolExecutor(1, "workers")
_dismissing, _maps_under_way = threading.Lock(), list[None]()

IMPORTING = threading.RLock()
"""Held while a stage imports a library late. Two threads that enter one at the same time can find it half loaded."""


def threads() -> int:
    """How many cores this process may use: all of them, or one inside a worker."""
    return int(os.environ.get(_THREADS) or loky.cpu_count())


def workers() -> int:
    return min(threads(), MAX_WORKERS)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Vocabularies are millions of small objects, in which Python would look for cycles far too often."""
    before = gc.get_threshold()
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def pool() -> Executor:
    """The same workers for every thread. loky keeps a pool for each thread that asks, so one thread does the asking."""
    return _asker.submit(
        loky.get_reusable_executor,
        max_workers=workers(),
        timeout=IDLE_SECONDS,
        env=_WORKER_ENVIRONMENT,
        initializer=_set_up_worker,
        initargs=(os.getpid(),),
    ).result()


def _set_up_worker(parent_id: int) -> None:
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)
    _end_with(parent_id)


def _end_with(parent_id: int) -> None:
    """End this worker when its parent is gone. One that was killed cannot tell its workers to stop."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def map_together(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function(item)` for each item, in threads of this process. It gains only if `function` releases the GIL."""
    if threads() == 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads()) as executor:
        return list(executor.map(function, items))


def map_apart(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `function(item)` for each item, in order, computed in the worker processes.

    Only a few are sent ahead, so that maps in other threads take turns with this one.
    """
    ahead: deque[Future[Result]] = deque()
    with _dismissing:
        _maps_under_way.append(None)
    try:
        executor = pool()
        sent = (executor.submit(function, item) for item in items)
        ahead.extend(islice(sent, 2 * workers()))
        while ahead:
            result = ahead.popleft().result()
            ahead.extend(islice(sent, 1))
            yield result
    finally:
        _maps_under_way.pop()
        for future in ahead:
            future.cancel()


def dismiss_workers() -> None:
    """Get back the memory that they hold, unless they are in use. The next map starts new ones."""
    with _dismissing:
        if not _maps_under_way and multiprocessing.active_children():
            pool().shutdown(wait=False)


def map_nearby(function: Callable[[Item], Result], items: Sequence[Item], *, few: int = 1) -> Iterator[Result]:
    """As `map_apart`, for work without spaCy or torch. `few` items are done here sooner than workers could start."""
    here = len(items) <= (1 if multiprocessing.active_children() else few)
    return map(function, items) if here else map_apart(function, items)

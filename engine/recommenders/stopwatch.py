"""The clock by which models are timed. Stages run side by side, so the clock on the wall would count their work too."""

import threading
import time


class _Spent(threading.local):
    seconds = 0.0


_in_workers = _Spent()


def processor_seconds() -> float:
    """This thread's own work so far, and what worker processes did for it."""
    return time.thread_time() + _in_workers.seconds


def count_workers_seconds(seconds: float) -> None:
    _in_workers.seconds += seconds

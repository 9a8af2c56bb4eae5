"""One writer at a time for an analysis folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from engine.errors import UserError

FILE_NAME = "run.lock"


class Busy(UserError):
    """Another run holds the lock."""


@contextmanager
def holding(folder: Path, *, wait: bool = False) -> Iterator[None]:
    """Hold the folder's lock. The system frees it if the process dies."""
    lock = filelock.FileLock(folder / FILE_NAME)
    try:
        lock.acquire(timeout=-1 if wait else 1)
    except filelock.Timeout:
        raise Busy("This analysis is being worked on. Wait for that run to finish, or cancel it.") from None
    try:
        yield
    finally:
        lock.release()


def is_held(folder: Path) -> bool:
    if not (folder / FILE_NAME).exists():
        return False
    try:
        with filelock.FileLock(folder / FILE_NAME, timeout=0):
            return False
    except filelock.Timeout:
        return True
    except OSError:  # a read-only folder, where nothing can be running
        return False

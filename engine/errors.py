"""Errors whose message is written for the person using the product."""

import errno
from concurrent.futures import BrokenExecutor


class UserError(ValueError):
    """Something the user can put right; the message names the cause."""


class Damaged(UserError):
    """A stored file is missing or is not what was written."""


class CannotRun(UserError):
    """The data lacks what a stage needs; the message says what."""


def in_plain_words(error: Exception) -> str:
    """What went wrong and, where we know, what to do about it."""
    match error:
        case UserError():
            return str(error)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return "The disk is full. Free some space and resume: finished steps and all edits are kept."
        case OSError(errno=errno.EACCES | errno.EPERM | errno.EROFS):
            return f"{error.filename or 'The folder'} is read-only or belongs to someone else. Work on a copy of it."
        case BrokenExecutor() | MemoryError():
            return "A worker process was ended, perhaps for lack of memory. Resume to carry on from this step."
        case OSError():
            return str(error)
    return f"{type(error).__name__}: {error}"

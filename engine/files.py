"""Writing a file so that a failure leaves the previous one whole."""

import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import UserError

DRAFT = "draft-"  # how the name of anything unfinished starts


def draft_of(target: Path) -> Path:
    return target.with_name(f"{DRAFT}{uuid.uuid4().hex[:12]}{target.suffix}")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, which becomes `target` by one rename if the block succeeds."""
    if target.is_dir():
        raise UserError(f"{target} is a folder. Name a file to write.")
    if target.exists() and not target.is_file():  # a pipe or a device holds nothing that could be lost
        yield target
        return
    real = target.resolve()
    draft = draft_of(real)
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        _rename(draft, real)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(target)
        raise
    finally:
        draft.unlink(missing_ok=True)


def _rename(draft: Path, target: Path) -> None:
    for attempts_left in reversed(range(20)):
        try:
            draft.replace(target)
            return
        except PermissionError:  # Windows, while a page is reading the target
            if not attempts_left:
                raise
            time.sleep(0.05)

"""What the analyst shares of an analysis, and with whom. It belongs to this computer, so no pack holds it."""

import re
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from engine.errors import UserError
from engine.files import replacing

FILE_NAME = "sharing.json"


class Shown(BaseModel, frozen=True):
    """What viewers see beyond figures and quotes."""

    columns: tuple[str, ...] = ()  # of the files' own other columns
    staff_names: bool = False
    replies: bool = False
    notes: bool = False  # the analyst's, on handled reviews and on actions


class Sharing(Shown, frozen=True):
    viewers: tuple[str, ...] | None = None  # e-mail addresses in lower case; None until the analyst first chooses

    @property
    def shown(self) -> Shown:
        return Shown(**self.model_dump(exclude={"viewers"}))


def read_sharing(folder: Path) -> Sharing:
    """A damaged file shares nothing, with nobody."""
    try:
        return Sharing.model_validate_json((folder / FILE_NAME).read_bytes())
    except FileNotFoundError:
        return Sharing()
    except (OSError, ValidationError):
        return Sharing(viewers=())


def change_sharing(folder: Path, **changes: object) -> Sharing:
    """Set these fields of `Sharing`, and keep the others."""
    with FileLock(folder / f"{FILE_NAME}.lock"), replacing(folder / FILE_NAME) as draft:
        sharing = Sharing(**read_sharing(folder).model_dump() | changes)
        if sharing.viewers:
            sharing = sharing.model_copy(update={"viewers": tuple(dict.fromkeys(map(address, sharing.viewers)))})
        draft.write_text(sharing.model_dump_json(indent=1), encoding="utf-8")
    return sharing


def address(typed: str) -> str:
    """An e-mail address as it is stored and compared."""
    if not re.fullmatch(r"[^@\s,;<>]+@[^@\s,;<>]+", typed.strip()):
        raise UserError(f"“{typed}” is not one e-mail address, such as kim@example.com.")
    return typed.strip().lower()

"""Corrections kept in the user's data folder, for the next file with the same header."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from engine.errors import UserError
from engine.home import data_folder
from engine.ingest.options import Correction
from engine.ingest.report import TableKind

FILE_NAME = "column_roles.json"
_FORMAT = TypeAdapter(dict[str, Correction])


def recall() -> dict[str, Correction]:
    """Every remembered correction, by the signature of its header."""
    path = data_folder() / FILE_NAME
    try:
        return _FORMAT.validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError as error:
        raise UserError(f"{path} is damaged. Delete it to forget the corrected column roles.") from error


def correct_role(signature: str, role: str, column: str | None) -> None:
    """Remember a role's column, or with None that it has none. The column loses any role it was given before."""
    with _editing() as known:
        said = known.get(signature, Correction())
        others = {other: name for other, name in said.columns.items() if name is None or name != column}
        known[signature] = Correction(kind=said.kind, columns=others | {role: column})


def correct_kind(signature: str, kind: TableKind) -> None:
    with _editing() as known:
        known[signature] = Correction(kind=kind, columns=known.get(signature, Correction()).columns)


def forget(signature: str) -> None:
    with _editing() as known:
        known.pop(signature, None)


@contextmanager
def _editing() -> Iterator[dict[str, Correction]]:
    path = data_folder() / FILE_NAME
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        known = recall()
        yield known
        draft = path.with_suffix(".draft")
        draft.write_bytes(_FORMAT.dump_json(known, indent=2))
        draft.replace(path)

"""Corrections kept in the user's data folder, for the next file with the same header."""

from collections.abc import Mapping

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from engine.errors import UserError
from engine.home import data_folder
from engine.ingest.options import Correction

FILE_NAME = "column_roles.json"
_FORMAT = TypeAdapter(dict[str, Correction])


def recall() -> dict[str, Correction]:
    """Every remembered correction, by the signature of its header."""
    path = data_folder() / FILE_NAME
    try:
        return _FORMAT.validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError as error:
        raise UserError(f"{path} is damaged. Delete it to forget the corrected column roles.") from error


def remember(corrections: Mapping[str, Correction]) -> None:
    """Store corrections in place of earlier ones for the same headers. An empty correction forgets its header."""
    path = data_folder() / FILE_NAME
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        known = {signature: said for signature, said in {**recall(), **corrections}.items() if said != Correction()}
        draft = path.with_suffix(".draft")
        draft.write_bytes(_FORMAT.dump_json(known, indent=2))
        draft.replace(path)

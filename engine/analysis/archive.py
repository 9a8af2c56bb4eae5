"""An analysis as one file, to hand to a colleague."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing, nullcontext
from pathlib import Path
from typing import IO

from engine.analysis import edits, library, locks
from engine.analysis.manifest import FILE_NAME, read_manifest
from engine.analysis.sharing import choices
from engine.analysis.upkeep import used_by
from engine.errors import UserError
from engine.files import replacing

SUFFIX = ".aftertaste"
MAX_BYTES = 20 * 2**30  # unpacked
MAX_FILES = 200_000
_MAX_RATIO = 200  # of unpacked to packed size; tables are compressed already, so real files stay under 10


def pack(folder: Path, file: Path | IO[bytes]) -> None:
    """Write the current results, the reviews with their reviewers' names, and all edits and feedback."""
    manifest = read_manifest(folder)
    if locks.is_held(folder):
        raise UserError("This analysis is being worked on. Pack it when that run has finished.")
    with (
        replacing(file) if isinstance(file, Path) else nullcontext(file) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(FILE_NAME, manifest.model_dump_json(indent=1))
        for path in sorted(path for used in used_by(folder, manifest) for path in used.rglob("*") if path.is_file()):
            archive.write(path, path.relative_to(folder), zipfile.ZIP_STORED if path.suffix == ".parquet" else None)
        if (folder / edits.FILE_NAME).exists():
            with closing(sqlite3.connect(folder / edits.FILE_NAME)) as connection:  # a whole state, even mid-write
                archive.writestr(edits.FILE_NAME, connection.serialize())


def unpack(file: Path | IO[bytes]) -> Path:
    """Add a packed analysis to the data folder, and return its folder there."""
    library.analyses_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=library.analyses_folder()) as scratch:
        draft = Path(scratch, "analysis")
        try:
            with zipfile.ZipFile(file) as archive:
                _check(archive, room=shutil.disk_usage(scratch).free)
                archive.extractall(draft)  # which drops any "..", drive or root from a name, and makes no links
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise UserError("This is not a packed analysis, or it was damaged on its way.") from error
        (draft / choices.FILE_NAME).unlink(missing_ok=True)  # whom it is shared with is decided here
        return draft.rename(library.new_folder(read_manifest(draft).name))


def _check(archive: zipfile.ZipFile, *, room: int) -> None:
    members = archive.infolist()
    size = sum(member.file_size for member in members)
    if FILE_NAME not in archive.namelist():
        raise UserError(f"This is not a packed analysis: it holds no {FILE_NAME}.")
    if size > min(MAX_BYTES, _MAX_RATIO * sum(member.compress_size for member in members)) or len(members) > MAX_FILES:
        raise UserError(
            f"This file would unpack to {size / 2**30:.1f} GB in {len(members):,} files, "
            "which no analysis of its size does."
        )
    if size > room:
        raise UserError(f"The disk is too full: this analysis needs {size / 2**30:.1f} GB.")

"""The analyses in the user's data folder."""

import re
import shutil
import uuid
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from engine.analysis import job, locks
from engine.analysis.manifest import FILE_NAME, Manifest, read_manifest
from engine.errors import UserError
from engine.home import data_folder


def analyses_folder() -> Path:
    return data_folder() / "analyses"


def new_folder(name: str) -> Path:
    """An unused place for an analysis. Its last part is the analysis' id."""
    stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-") or "analysis"
    return analyses_folder() / f"{stem}-{uuid.uuid4().hex[:6]}"


def list_analyses() -> dict[Path, Manifest | UserError]:
    """Each analysis, the last one worked on first, with its manifest or the reason why it cannot be opened."""
    found: dict[Path, Manifest | UserError] = {}
    for path in sorted(analyses_folder().glob(f"*/{FILE_NAME}"), key=lambda path: -path.stat().st_mtime):
        try:
            found[path.parent] = read_manifest(path.parent)
        except UserError as error:
            found[path.parent] = error
    return found


def labels(analyses: Mapping[Path, Manifest]) -> dict[Path, str]:
    """Each analysis' name. Namesakes get the day on which they were started, or the time, or at last their id."""
    found = {folder: manifest.name for folder, manifest in analyses.items()}
    for suffix in ("{0.day} {0:%b %Y}", "{0.day} {0:%b %Y, %H:%M}", "{1}"):
        counts = Counter(found.values())
        for folder in [folder for folder, label in found.items() if counts[label] > 1]:
            manifest = analyses[folder]
            found[folder] = f"{manifest.name} ({suffix.format(manifest.created.astimezone(), folder.name)})"
    return found


def locate(id_or_path: str | Path) -> Path:
    """A folder given by its path, or by its id in the data folder."""
    path = Path(id_or_path).expanduser()
    stored = analyses_folder() / path.name
    return stored if not path.exists() and path.name == str(id_or_path) and stored.exists() else path


def delete(folder: Path) -> None:
    """Stop any run and remove the analysis, edits included."""
    if not (folder / FILE_NAME).exists():
        raise UserError(f"{folder} is not an analysis, so it was not deleted.")
    job.cancel(folder)
    with locks.holding(folder):
        (folder / FILE_NAME).unlink()
    shutil.rmtree(folder)

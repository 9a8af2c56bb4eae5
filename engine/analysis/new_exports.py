"""Adding the exports that have appeared in a folder, with nobody there to answer a question."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from engine.analysis import additions, locks
from engine.analysis.analysis import Analysis
from engine.columns import VENUE_ID
from engine.errors import UserError
from engine.ingest.dataset import Dataset
from engine.ingest.files.unpack import is_data_file
from engine.ingest.history.doubts import Doubtful
from engine.ingest.history.ledger import Addition
from engine.ingest.read import OnlyVenues
from engine.ingest.venue_keys import UNNAMED
from engine.insights.additions import TOGETHER, latest_addition

SEEN = "seen_file"  # a kind of edit, keyed by the hash of a file's bytes
DIGESTED = "digested"  # another: an addition's number -> the day of its first digest


class Outcome(NamedTuple):
    path: Path
    addition: Addition | None  # None if it was refused
    reason: str = ""


def exports_in(paths: Iterable[Path], *, without: Iterable[Path] = ()) -> list[Path]:
    """The data files among and under `paths`, the oldest first, but for those that are or lie in one of `without`."""
    found: set[Path] = set()
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        inside = (each for each in path.rglob("*") if is_data_file(each.relative_to(path).as_posix()))
        found.update(filter(Path.is_file, inside) if path.is_dir() else [path])
    barred = [path.resolve() for path in without]
    wanted = [path for path in found if not any(map(path.resolve().is_relative_to, barred))]
    return sorted(wanted, key=lambda path: (path.stat().st_mtime, path))


def add_new(analysis: Analysis, files: Iterable[Path], read: Callable[[Path], Dataset]) -> Iterator[Outcome]:
    """Add each file that was not seen before as an addition of its own. Together, they count as the latest.

    A file is seen once, so one whose addition was undone stays out. One that is refused is tried again next time.
    """
    first = None
    for path in files:
        with path.open("rb") as file:
            key = hashlib.file_digest(file, "sha256").hexdigest()
        if key in analysis.edits.get(SEEN):
            continue
        try:
            change = additions.add(_named(read(path), analysis), analysis.root)
        except OnlyVenues:
            continue
        except locks.Busy:
            raise
        except UserError as error:
            yield Outcome(path, None, " ".join(error.doubts) if isinstance(error, Doubtful) else str(error))
            continue
        if change.matters:
            first = first or change.addition.number
            analysis.edits.set(TOGETHER, str(change.addition.number), first)
        analysis.edits.set(SEEN, key, True)
        yield Outcome(path, change.addition)


def was_digested(analysis: Analysis, *, before: date) -> bool:
    """Whether the latest addition was in a digest of an earlier day. So a second run on one day repeats the first."""
    day = analysis.edits.get(DIGESTED).get(_latest(analysis))
    return day is not None and date.fromisoformat(day) < before


def mark_digested(analysis: Analysis, day: date) -> None:
    if (number := _latest(analysis)) not in analysis.edits.get(DIGESTED):
        analysis.edits.set(DIGESTED, number, day.isoformat())


def _latest(analysis: Analysis) -> str:
    latest = latest_addition(analysis)
    return str(latest.number if latest else 0)


def _named(export: Dataset, analysis: Analysis) -> Dataset:
    known = set(analysis.query("SELECT DISTINCT venue_id FROM reviews")[VENUE_ID])
    if set(export.reviews[VENUE_ID]) == {UNNAMED} and len(known) > 1 and UNNAMED not in known:
        raise UserError("No column names its restaurant. Give --venue-from file or folder, or --venue-name.")
    return export

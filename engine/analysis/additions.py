"""Changing the reviews of an analysis: adding, merging and undoing. Nothing here runs a stage."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from engine.analysis import datasets, locks
from engine.analysis.analysis import open_analysis
from engine.analysis.edits import Edits
from engine.analysis.manifest import Manifest, read_manifest, write_manifest
from engine.analysis.stage_list import STAGES
from engine.columns import ADDED, ROW, USER_ID, VENUE_ID
from engine.ingest.dataset import Dataset
from engine.ingest.history import changes, doubts
from engine.ingest.history.changes import Change
from engine.ingest.history.current import current
from engine.ingest.history.erasure import Marks, without_erased
from engine.ingest.history.exports import add_export
from engine.ingest.history.ledger import Addition, Ledger
from engine.ingest.history.venue_tables import find_venue_id, read_venue_table
from engine.ingest.read import Paths
from engine.insights.inbox import marks as inbox_marks

ERASED, SALT = "erased", "erased_salt"  # kinds of edit
UNDONE = "guest_undone"  # another: the rows of a guest's undone reviews about which something was typed
# These only say which rows count and where their words are cached, which the next run builds on.
_NEVER_WITHDRAWN = ("screening", "tokens")


@dataclass(frozen=True)
class Preview:
    """What adding an export would do. `doubts` stop it, unless the analyst has seen them."""

    change: Change
    doubts: list[str]
    unrelated: bool  # whether it shares no review and no restaurant with the analysis
    marks: set[str]


def preview(export: Dataset, folder: Path, *, newest: bool = False) -> Preview:
    ledger = datasets.load_ledger(folder, read_manifest(folder))
    layouts = [layout for addition in ledger.additions for layout in addition.report.layouts]
    export = doubts.on_earlier_scales(export, layouts)
    found = preview_on(ledger, export, folder, newest=newest)
    if as_written := doubts.out_of_five(export, found.change):
        other = preview_on(ledger, as_written, folder, newest=newest)
        return other if doubts.agrees(other.change) else found
    return found


def preview_on(ledger: Ledger, export: Dataset, folder: Path, *, newest: bool = False) -> Preview:
    allowed, marks = admitted(export, folder)
    change = add_export(ledger, allowed, newest=newest, erased=len(export.reviews) - len(allowed.reviews))
    return Preview(change, doubts.doubts(change, allowed), doubts.has_nothing_in_common(change, allowed), marks)


def add(export: Dataset, folder: Path, *, anyway: bool = False, newest: bool = False) -> Change:
    """Add new reviews, and take over what the export says of known ones. One that changes nothing is not kept."""
    with _changing(folder) as manifest:
        found = preview(export, folder, newest=newest)
        if found.doubts and not anyway:
            raise doubts.Doubtful(found.doubts)
        remember_marks(folder, found.marks)
        if found.change.matters:
            commit(folder, manifest, found.change.ledger, found.change.after)
        return found.change


def add_venues(files: Paths, folder: Path, *, encoding: str | None = None) -> Change:
    with _changing(folder) as manifest:
        ledger = datasets.load_ledger(folder, manifest)
        change = changes.add_venue_table(ledger, *read_venue_table(files, current(ledger), encoding))
        if change.matters:
            commit(folder, manifest, change.ledger, change.after)
        return change


def merge_venues(folder: Path, this: str, into: str) -> Change:
    """Each restaurant is given by its id or its name."""
    with _changing(folder) as manifest:
        ledger = datasets.load_ledger(folder, manifest)
        venues = current(ledger).venues
        change = changes.merge_venues(ledger, find_venue_id(venues, this), find_venue_id(venues, into))
        _withdraw(manifest, since=0)
        _hand_down_marks(folder, change.addition)
        commit(folder, manifest, change.ledger, change.after)
        return change


def undo(folder: Path, number: int | None = None) -> Addition:
    """Take back an addition, by default the last. What a later one brought too stays."""
    with _changing(folder) as manifest:
        ledger = datasets.load_ledger(folder, manifest)
        undone = changes.find_addition(ledger.additions, number)
        number = undone.number
        shorter = changes.undo(ledger, number)
        _remember_authors(Edits(folder), ledger, shorter)
        _withdraw(manifest, since=number)
        commit(folder, manifest, shorter, current(shorter), refit=number <= manifest.fitted_through)
        return undone


def commit(folder: Path, manifest: Manifest, ledger: Ledger, dataset: Dataset, *, refit: bool = False) -> None:
    """Make these the analysis' reviews, in one step. The caller holds its lock."""
    manifest.dataset = datasets.store(folder, dataset, ledger)
    manifest.n_reviews, manifest.n_venues = len(dataset.reviews), dataset.reviews[VENUE_ID].nunique()
    manifest.next_row, manifest.additions = ledger.next_row, ledger.next_number - 1
    if refit:
        manifest.fitted_through, manifest.fitted_on = manifest.additions, manifest.dataset.folder
    for record in manifest.stages.values():
        record.state = "waiting"
    write_manifest(folder, manifest)


def admitted(export: Dataset, folder: Path) -> tuple[Dataset, set[str]]:
    """The export without erased reviewers, and with no column under a name that the analysis uses itself."""
    renamed = {name: f"{name} (in the file)" for name in export.reviews.columns if name.lower() in (ROW, ADDED)}
    return without_erased(replace(export, reviews=export.reviews.rename(columns=renamed)), stored_marks(folder))


def stored_marks(folder: Path) -> Marks:
    edits = Edits(folder).snapshot()
    return Marks(edits.get(SALT).get(SALT, ""), frozenset(edits.get(ERASED)))


def remember_marks(folder: Path, marks: set[str]) -> None:
    if marks:
        Edits(folder).set_many(ERASED, dict.fromkeys(sorted(marks), True))


@contextmanager
def _changing(folder: Path) -> Iterator[Manifest]:
    read_manifest(folder)  # a folder that is no analysis gets no lock file
    with locks.holding(folder):
        yield read_manifest(folder)


def _hand_down_marks(folder: Path, merge: Addition) -> None:
    """A review that came twice keeps its first row, and is handled if either copy was."""
    analysis = open_analysis(folder)
    standing = inbox_marks.handled(analysis)
    for later, first in merge.same_rows.items():
        if mark := standing.get(later):
            notes = dict.fromkeys(each.note for each in (standing.get(first), mark) if each and each.note)
            mark = mark._replace(note="\n".join(notes), through=merge.number)
            analysis.edits.set(inbox_marks.KIND, str(first), mark._asdict())


def _remember_authors(edits: Edits, ledger: Ledger, shorter: Ledger) -> None:
    """What was typed about a review outlasts an undo, and an erasure of its guest must still find it."""
    gone = ledger.versions[ledger.versions[ROW].isin(edits.reviews_written_about() - {*shorter.versions[ROW]})]
    for user_id, rows in gone.groupby(USER_ID)[ROW]:
        edits.set(UNDONE, str(user_id), sorted({*edits.get(UNDONE).get(str(user_id), ()), *rows.tolist()}))


def _withdraw(manifest: Manifest, *, since: int) -> None:
    """Results that speak of reviews or restaurants which are gone must not be shown, or built on."""
    for name, record in manifest.stages.items():
        stands = name in STAGES and STAGES[name].stands and record.output and record.output.through < since
        if name not in _NEVER_WITHDRAWN and not (stands and since > manifest.fitted_through):
            record.output = None

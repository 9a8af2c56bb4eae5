"""Putting a dataset into an analysis folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.analysis import additions, datasets, locks
from engine.analysis.manifest import FILE_NAME, Manifest, StageRecord, read_manifest, write_manifest
from engine.analysis.settings import Settings
from engine.analysis.stage_list import STAGES
from engine.analysis.storage import is_intact
from engine.columns import ADDED, ROW, VENUE_ID
from engine.errors import UserError
from engine.ingest.dataset import Dataset
from engine.ingest.history.exports import Overlap, overlap
from engine.ingest.history.matching import NEW


def save_dataset(
    dataset: Dataset,
    folder: Path,
    *,
    name: str | None = None,
    settings: Settings | None = None,
    invented: bool = False,
    replacing: bool = False,
) -> Manifest:
    """Make `dataset` the analysis' reviews. Runs no stage.

    Over an earlier analysis, edits stay, and so do the rows of the reviews that both have. Unless `replacing`,
    nothing is lost: a dataset that lacks some reviews is refused, and one that has other versions is added.
    """
    _claim(folder)
    with locks.holding(folder):
        previous = read_manifest(folder) if (folder / FILE_NAME).exists() else None
        told = {
            "name": name or (previous.name if previous else folder.resolve().name),
            "invented": invented,
            "settings": settings or Settings(),
        }
        allowed, marks = additions.admitted(dataset, folder)
        ledger = None
        if previous is None:
            shared = Overlap(np.full(len(allowed.reviews), NEW), lacking=0, other_versions=False)
        elif is_intact(folder / previous.dataset.folder):
            ledger = datasets.load_ledger(folder, previous)
            shared = overlap(ledger, allowed)
        else:
            shared = _overlap_by_size(previous, len(allowed.reviews))
        if previous and shared.lacking and not replacing:
            raise UserError(
                f"{folder} holds {previous.n_reviews:,} reviews, and {shared.lacking:,} of them are not in these "
                "files, so nothing was changed. To add the files, use --add-to in place of --out (engine.add_reviews "
                "in Python). To drop those reviews, add --replace (replace=True)."
            )
        if allowed.reviews.empty:
            raise UserError("There is no review to analyse.")
        additions.remember_marks(folder, marks)
        if previous and ledger and shared.other_versions and not replacing:
            manifest, change = previous.model_copy(update=told), additions.preview_on(ledger, dataset, folder).change
            if change.matters:
                additions.commit(folder, manifest, change.ledger, change.after, refit=True)
            else:
                manifest.fitted_through = manifest.additions
        else:
            manifest = _as_first_import(folder, allowed, shared, previous, told)
        write_manifest(folder, manifest)
    return manifest


def _as_first_import(
    folder: Path, dataset: Dataset, shared: Overlap, previous: Manifest | None, told: dict[str, Any]
) -> Manifest:
    rows, first_free = shared.rows.copy(), previous.rows_given if previous else 0
    fresh = int((rows == NEW).sum())
    rows[rows == NEW] = first_free + np.arange(fresh)
    reviews = dataset.reviews.assign(**{ADDED: np.int32(0)})
    reviews.insert(0, ROW, rows.astype(np.int32))
    stored = datasets.store(folder, replace(dataset, reviews=reviews.sort_values(ROW)))
    if previous and previous.dataset == stored:
        waiting = {name: record.model_copy(update={"state": "waiting"}) for name, record in previous.stages.items()}
        return previous.model_copy(update=told | {"stages": waiting})
    return Manifest(
        **told,
        n_reviews=len(reviews),
        n_venues=reviews[VENUE_ID].nunique(),
        next_row=first_free + fresh,
        fitted_on=stored.folder,
        dataset=stored,
        stages={stage.name: StageRecord() for stage in STAGES.values() if not stage.only_with},
    )


def _overlap_by_size(damaged: Manifest, size: int) -> Overlap:
    """Reviews that cannot be read can only be counted. As many again are taken for the original files."""
    same = size == damaged.n_reviews == damaged.rows_given
    rows = np.arange(size) if same else np.full(size, NEW)
    return Overlap(rows, lacking=max(damaged.n_reviews - size, 0), other_versions=False)


def _claim(folder: Path) -> None:
    """An analysis clears out its own folder, so it never moves into one that holds something else."""
    if folder.is_file():
        raise UserError(f"{folder} is a file. An analysis needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    ours = (folder / FILE_NAME).exists() or (folder / locks.FILE_NAME).exists()
    if not ours and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UserError(f"{folder} holds other files. Choose an empty or new folder for the analysis.")

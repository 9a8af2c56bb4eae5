"""Putting a dataset into an analysis folder, and clearing out what the folder no longer needs."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis import locks
from engine.analysis.manifest import FILE_NAME, Manifest, Output, StageRecord, read_manifest, write_manifest
from engine.analysis.results import REPORT_FILE
from engine.analysis.settings import Settings
from engine.analysis.stage_list import STAGES
from engine.analysis.storage import appearing, digest, is_intact, table_path, write_table
from engine.columns import ADDED, ROW, VENUE_ID
from engine.errors import UserError
from engine.ingest.dataset import Dataset, Report

_DATASET_TABLES = ("reviews", "venues", "set_aside")
_SUBFOLDERS = ("stages", "models", "batches")


def save_dataset(
    dataset: Dataset,
    folder: Path,
    *,
    add: bool = False,
    name: str | None = None,
    settings: Settings | None = None,
    invented: bool = False,
) -> Manifest:
    """Make `dataset` the analysis' reviews or, with `add`, append its unseen ones. Edits stay. Runs no stage."""
    if add:
        read_manifest(folder)
    else:
        _claim(folder)
    with locks.holding(folder):
        previous = read_manifest(folder) if (folder / FILE_NAME).exists() else None
        dataset = _without_reserved_columns(dataset)
        added = np.zeros(len(dataset.reviews), np.int32)
        if add and previous:
            dataset, added = _appended(folder, previous, dataset)
        stored = _store(folder, dataset, added)
        manifest = Manifest(
            name=name or (previous.name if previous else folder.resolve().name),
            invented=invented,
            settings=settings or (previous.settings if add and previous else Settings()),
            n_reviews=len(dataset.reviews),
            n_venues=dataset.reviews[VENUE_ID].nunique(),
            additions=int(added.max(initial=0)),
            dataset=stored,
            stages={stage.name: StageRecord() for stage in STAGES.values() if not stage.only_with},
        )
        if previous and (add or previous.dataset == stored):  # rows kept their places, so old results still fit them
            manifest.created, manifest.fitted_through = previous.created, previous.fitted_through
            manifest.corrections_learned = previous.corrections_learned
            manifest.stages = {
                stage: record.model_copy(update={"state": "waiting"}) for stage, record in previous.stages.items()
            }
        write_manifest(folder, manifest)
    return manifest


def used_by(folder: Path, manifest: Manifest) -> set[Path]:
    return {path for output in (manifest.dataset, *manifest.outputs().values()) for path in _paths(folder, output)}


def remove_unused(folder: Path, *, keep: Iterable[Manifest]) -> None:
    used = {path for manifest in keep for path in used_by(folder, manifest)}
    for subfolder in _SUBFOLDERS:
        for path in set(_results_in(folder / subfolder)) - used:
            shutil.rmtree(path, ignore_errors=True)


def remove_damaged(folder: Path, manifest: Manifest) -> None:
    """Drop each result that is no longer as it was written, so that the run makes it again."""
    if not is_intact(folder / manifest.dataset.folder):
        raise UserError(
            "The reviews stored in this analysis are damaged. To keep its edits, analyse the original files "
            f'into the same folder: aftertaste analyze FILE --out "{folder}"'
        )
    damaged = {path for subfolder in _SUBFOLDERS for path in _results_in(folder / subfolder) if not is_intact(path)}
    for record in manifest.stages.values():
        if record.output and not all(path.exists() and path not in damaged for path in _paths(folder, record.output)):
            damaged.add(folder / record.output.folder)
            record.output = None
    for path in damaged:
        shutil.rmtree(path, ignore_errors=True)


def _paths(folder: Path, output: Output) -> list[Path]:
    return [folder / name for name in (output.folder, output.model, *output.batches) if name]


def _results_in(subfolder: Path) -> list[Path]:
    return [] if subfolder.is_symlink() else list(subfolder.glob("*-*"))


def _claim(folder: Path) -> None:
    """An analysis clears out its own folder, so it never moves into one that holds something else."""
    if folder.is_file():
        raise UserError(f"{folder} is a file. An analysis needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    ours = (folder / FILE_NAME).exists() or (folder / locks.FILE_NAME).exists()
    if not ours and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UserError(f"{folder} holds other files. Choose an empty or new folder for the analysis.")


def _without_reserved_columns(dataset: Dataset) -> Dataset:
    renamed = {name: f"{name} (in the file)" for name in dataset.reviews.columns if name.lower() in (ROW, ADDED)}
    return Dataset(**vars(dataset) | {"reviews": dataset.reviews.rename(columns=renamed)})


def _appended(folder: Path, manifest: Manifest, new: Dataset) -> tuple[Dataset, np.ndarray]:
    from engine.ingest.merge import add_reviews

    stored = folder / manifest.dataset.folder
    tables = {name: pd.read_parquet(table_path(stored, name)) for name in _DATASET_TABLES}
    added = tables["reviews"].pop(ADDED).to_numpy()
    del tables["reviews"][ROW]
    both = add_reviews(Dataset(**tables, report=Report.model_validate_json((stored / REPORT_FILE).read_bytes())), new)
    return both, np.append(added, np.full(len(both.reviews) - len(added), manifest.additions + 1, np.int32))


def _store(folder: Path, dataset: Dataset, added: np.ndarray) -> Output:
    reviews = dataset.reviews.assign(**{ADDED: added})
    reviews.insert(0, ROW, np.arange(len(reviews), dtype=np.int32))
    incoming = folder / "stages" / "dataset-incoming"
    shutil.rmtree(incoming, ignore_errors=True)
    with appearing(incoming) as draft:
        for name, frame in zip(_DATASET_TABLES, (reviews, dataset.venues, dataset.set_aside), strict=True):
            write_table(draft, name, frame)
        (draft / REPORT_FILE).write_text(dataset.report.model_dump_json(), encoding="utf-8")
    key = digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(incoming.iterdir())])
    output = Output(folder=f"stages/dataset-{key}", tables=list(_DATASET_TABLES))
    if not is_intact(folder / output.folder):
        shutil.rmtree(folder / output.folder, ignore_errors=True)
        incoming.rename(folder / output.folder)
    return output

"""Clearing out what an analysis folder no longer needs, and what is damaged."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from engine.analysis.manifest import Manifest, Output
from engine.analysis.storage import is_intact
from engine.errors import UserError
from engine.processes import map_together

_SUBFOLDERS = ("stages", "models", "batches")


def check_intact(folder: Path, manifest: Manifest) -> None:
    if not is_intact(folder / manifest.dataset.folder):
        raise UserError(
            "The reviews stored in this analysis are damaged. To keep its edits, analyse the original files "
            f'into the same folder: aftertaste analyze FILE --out "{folder}"'
        )


def used_by(folder: Path, manifest: Manifest) -> set[Path]:
    return {path for output in (manifest.dataset, *manifest.outputs().values()) for path in _paths(folder, output)}


def remove_unused(folder: Path, *, keep: Iterable[Manifest]) -> None:
    used = {path for manifest in keep for path in used_by(folder, manifest)}
    for path in set(results_in(folder)) - used:
        shutil.rmtree(path, ignore_errors=True)


def remove_damaged(folder: Path, manifest: Manifest) -> None:
    """Drop each result that is no longer as it was written, so that the run makes it again."""
    check_intact(folder, manifest)
    results = [*{*results_in(folder)} - {folder / manifest.dataset.folder}]
    damaged = {path for path, intact in zip(results, map_together(is_intact, results), strict=True) if not intact}
    for record in manifest.stages.values():
        if record.output and not all(path.exists() and path not in damaged for path in _paths(folder, record.output)):
            damaged.add(folder / record.output.folder)
            record.output = None
    for path in damaged:
        shutil.rmtree(path, ignore_errors=True)


def _paths(folder: Path, output: Output) -> list[Path]:
    return [folder / name for name in (output.folder, output.model, *output.batches) if name]


def results_in(folder: Path) -> list[Path]:
    subfolders = (folder / name for name in _SUBFOLDERS)
    return [path for subfolder in subfolders if not subfolder.is_symlink() for path in subfolder.glob("*-*")]

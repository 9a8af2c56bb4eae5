"""Erasing a reviewer from an analysis folder: from its reviews, their older versions, and all that was made of them."""

import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from engine.analysis import additions, batches, datasets, job, locks
from engine.analysis.edits import Edits
from engine.analysis.manifest import Manifest, read_manifest
from engine.analysis.storage import is_intact, table_path
from engine.analysis.upkeep import results_in
from engine.columns import ROW, USER_ID
from engine.ingest.history.current import current
from engine.ingest.history.erasure import erase, find_reviewer


def erase_reviewer(folder: Path, reviewer: str) -> int:
    """Erase the reviewer with this id or name, and return how many reviews they had. Runs no stage.

    Every model has learned from them, so all results go, and the next run fits again.
    """
    read_manifest(folder)
    with locks.holding(folder):
        manifest, edits = read_manifest(folder), Edits(folder)
        ledger = datasets.load_ledger(folder, manifest)
        reviews = current(ledger).reviews
        rows = reviews[ROW][reviews[USER_ID] == find_reviewer(reviews, reviewer)].tolist()
        if not edits.get(additions.SALT):
            edits.set(additions.SALT, additions.SALT, secrets.token_hex(16))
        erasure = erase(ledger, rows, additions.stored_marks(folder))

        # In this order, whatever a crash leaves is gone after erasing again, or after the next run.
        additions.remember_marks(folder, erasure.marks)
        undone = [row for user_id in erasure.user_ids for row in edits.get(additions.UNDONE).get(user_id, ())]
        edits.erase(rows=[*erasure.rows, *undone], user_ids=erasure.user_ids)
        # Whose the undone reviews were is not known any more, and a batch may still hold their words.
        spared = _batches_without(folder, manifest, [*erasure.rows, *ledger.retired[ROW]])
        _remove(path for path in results_in(folder) if path.parent.name == "batches" and path not in spared)
        (folder / job.LOG_FILE).unlink(missing_ok=True)
        for record in manifest.stages.values():
            record.output, record.reason = None, ""
        additions.commit(folder, manifest, erasure.ledger, current(erasure.ledger), refit=True)
        _remove(set(results_in(folder)) - spared - {folder / manifest.dataset.folder})
    return len(rows)


def _batches_without(folder: Path, manifest: Manifest, rows: list[int]) -> set[Path]:
    """The cached batches that never held these reviews, and that no fitted model had a part in."""
    outputs = manifest.outputs()
    listings = (
        table_path(folder / name, table)
        for stage, table in (("tokens", batches.ROWS), ("reader", "sentences"))
        if stage in outputs
        for name in outputs[stage].batches
    )
    return {
        path.parent
        for path in listings
        if is_intact(path.parent) and path.exists() and not pd.read_parquet(path, columns=[ROW])[ROW].isin(rows).any()
    }


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        shutil.rmtree(path)

"""The folder that holds an analysis' reviews: the current tables and, once anything was added, their ledger."""

import hashlib
import shutil
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter

from engine.analysis.manifest import Manifest, Output
from engine.analysis.results import REPORT_FILE
from engine.analysis.storage import appearing, digest, is_intact, table_path, write_table
from engine.analysis.upkeep import check_intact
from engine.ingest.dataset import Dataset, Report
from engine.ingest.history.ledger import Addition, Ledger
from engine.insights.additions import ADDITIONS, UPDATES
from engine.processes import map_together
from engine.venue_groups import MERGED

_CURRENT = ("reviews", "venues", "set_aside")
_LEDGER = ("versions", "sightings", "venues", "set_aside", "retired")
_ADDITIONS_FILE = "additions.json"
_ADDITIONS = TypeAdapter(list[Addition])
_LISTED = {"number", "kind", "at", "files", "new", "updated", "already_there"}


def store(folder: Path, dataset: Dataset, ledger: Ledger | None = None) -> Output:
    """`dataset` has `row` and `added`. A first import needs no ledger: it is its own."""
    tables = {name: getattr(dataset, name) for name in _CURRENT}
    history: dict[str, pd.DataFrame] = {}
    incoming = folder / "stages" / "dataset-incoming"
    shutil.rmtree(incoming, ignore_errors=True)
    with appearing(incoming) as draft:
        if ledger:
            tables |= {
                ADDITIONS: pd.DataFrame([addition.model_dump(include=_LISTED) for addition in ledger.additions]),
                UPDATES: ledger.updates,
                MERGED: pd.DataFrame(ledger.merges().items(), columns=["venue_id", "merged_into"], dtype="str"),
            }
            history = {f"ledger_{name}": getattr(ledger, name) for name in _LEDGER}
            (draft / _ADDITIONS_FILE).write_bytes(_ADDITIONS.dump_json(ledger.additions))
        map_together(lambda table: write_table(draft, *table), (tables | history).items())
        (draft / REPORT_FILE).write_text(dataset.report.model_dump_json(), encoding="utf-8")
    key = digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(incoming.iterdir())])
    output = Output(folder=f"stages/dataset-{key}", tables=list(tables))
    if not is_intact(folder / output.folder):
        shutil.rmtree(folder / output.folder, ignore_errors=True)
        incoming.rename(folder / output.folder)
    shutil.rmtree(incoming, ignore_errors=True)
    return output


def load_ledger(folder: Path, manifest: Manifest) -> Ledger:
    check_intact(folder, manifest)
    stored, next_row, next_number = folder / manifest.dataset.folder, manifest.rows_given, manifest.additions + 1

    def table(name: str) -> pd.DataFrame:
        return pd.read_parquet(table_path(stored, name))

    if ADDITIONS not in manifest.dataset.tables:
        report = Report.model_validate_json((stored / REPORT_FILE).read_bytes())
        dataset = Dataset(**{name: table(name) for name in _CURRENT}, report=report)
        return Ledger.of(dataset, at=manifest.created, next_row=next_row, next_number=next_number)
    return Ledger(
        load_additions(folder, manifest),
        **{name: table(f"ledger_{name}") for name in _LEDGER},
        updates=table(UPDATES),
        next_row=next_row,
        next_number=next_number,
    )


def load_additions(folder: Path, manifest: Manifest) -> list[Addition]:
    if ADDITIONS not in manifest.dataset.tables:
        return load_ledger(folder, manifest).additions
    return _ADDITIONS.validate_json((folder / manifest.dataset.folder / _ADDITIONS_FILE).read_bytes())

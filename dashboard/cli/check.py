import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.cli.reading import Reading, reads_files

if TYPE_CHECKING:
    from rich.table import Table

    from engine.ingest.dataset import Dataset
    from engine.ingest.report import LayoutReport, Report

_MARKS = {"good": "yes", "thin": "thin", "none": "no"}


@reads_files
def check(
    reading: Reading,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")] = False,
    set_aside: Annotated[Path | None, typer.Option(help="Save the rows not kept, as .csv, .xlsx or .parquet.")] = None,
    remember: Annotated[bool, typer.Option("--remember", help="Apply --column to these headers from now on.")] = False,
) -> None:
    """Show how files are read: each column's role, what became of every row, and what they can be used for."""
    from dashboard.report import spreadsheets
    from engine.errors import UserError
    from engine.ingest.set_aside import spread_values

    if set_aside and set_aside.exists() and any(set_aside.samefile(path) for path in reading.paths if path.exists()):
        raise UserError(f"--set-aside would overwrite {set_aside}, which is being read.")
    dataset = reading.read()
    if set_aside:
        spreadsheets.save(spread_values(dataset.set_aside), set_aside)
    if remember:
        _remember(dataset.report, reading.columns)
    (_print_json if as_json else _print_for_people)(dataset)


def _remember(report: "Report", columns: dict[str, str]) -> None:
    from engine.ingest.options import ReadOptions
    from engine.ingest.roles import memory

    for layout in report.layouts:
        for role, name in ReadOptions.checked(columns=columns).columns.items():
            if name is None or layout.roles.get(role, "").casefold() == name.casefold():
                memory.correct_role(layout.signature, role, layout.roles.get(role))


def _print_json(dataset: "Dataset") -> None:
    from engine.ingest.outlook import outlook, summarise

    found = {
        "summary": summarise(dataset).model_dump(mode="json"),
        **dataset.report.model_dump(mode="json"),
        "reasons": dataset.set_aside["reason"].value_counts().to_dict(),
        "outlook": [part.model_dump() for part in outlook(dataset)],
    }
    typer.echo(json.dumps(found, indent=2))


def _print_for_people(dataset: "Dataset") -> None:
    from rich.console import Console
    from rich.table import Table

    from dashboard.wording.reading import account, contents, printable, remarks
    from engine.ingest.outlook import outlook, summarise

    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a Chinese header, in a terminal that cannot show it
    console = Console(markup=False, highlight=False, emoji=False)
    for layout in dataset.report.layouts:
        if layout.kind != "ignored":
            console.print(_roles_table(layout), "")
    console.print(contents(summarise(dataset)), style="bold")
    console.print(account(dataset.report))
    for reason, rows in dataset.set_aside.groupby("reason"):
        first = rows.iloc[0]
        console.print(
            printable(f"  {len(rows):,} × {reason.lower()}, first on line {first['line']} of {first['file']}")
        )
    for remark in remarks(dataset.report):
        console.print(remark)
    uses = Table.grid(padding=(0, 2))
    for part in outlook(dataset):
        uses.add_row(part.feature, _MARKS[part.prospect], part.reason)
    console.print()
    console.print(uses)


def _roles_table(layout: "LayoutReport") -> "Table":
    from rich.table import Table

    from dashboard.wording.reading import layout_title, printable

    others = ", ".join(column.name for column in layout.columns if not column.role and column.filled)
    table = Table(
        title=printable(layout_title(layout)),
        caption=printable(f"Kept as they are: {others}") if others else None,
        title_justify="left",
        caption_justify="left",
        title_style="bold",
        box=None,
        expand=True,
        pad_edge=False,
    )
    table.add_column("Role", no_wrap=True)
    table.add_column("Column", overflow="fold", max_width=32)
    table.add_column("Filled", justify="right", no_wrap=True)
    table.add_column("Samples", no_wrap=True, ratio=1)
    for column in layout.columns:
        if column.role:
            role = column.role + " (corrected)" * column.corrected
            table.add_row(role, printable(column.name), f"{column.filled:.0%}", printable(" | ".join(column.samples)))
    return table

from pathlib import Path
from typing import Annotated, Literal

import typer

from dashboard.cli.arguments import AnalysisArgument, opened


def export(
    analysis: AnalysisArgument,
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    table: Annotated[list[str] | None, typer.Option(help="A table to write; repeat it. By default all.")] = None,
    file_format: Annotated[Literal["csv", "xlsx", "parquet"], typer.Option("--format")] = "csv",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files of the same name.")] = False,
) -> None:
    """Write an analysis' tables as files."""
    from rich.console import Console
    from rich.progress import track

    from dashboard.report import spreadsheets
    from engine.errors import UserError

    source = opened(analysis)
    paths = {name: out / f"{name}.{file_format}" for name in table or source.table_names}
    # The analyst's own export is often called reviews.csv too.
    if not overwrite and (taken := [path for path in paths.values() if path.exists()]):
        raise UserError(f"{taken[0]} exists already. Choose another folder, or add --overwrite.")
    out.mkdir(parents=True, exist_ok=True)
    for name, path in track(paths.items(), "Exporting", console=Console(stderr=True), transient=True):
        spreadsheets.save(source.table(name), path)
    typer.echo(f"Wrote {', '.join(path.name for path in paths.values())} to {out}")

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.arguments import AnalysisArgument, opened
from engine.errors import UserError
from engine.files import replacing


def report(
    analysis: AnalysisArgument,
    out: Annotated[Path, typer.Option(help="A .html file, or .xlsx for the workbook.")] = Path("report.html"),
    venue: Annotated[
        list[str] | None,
        typer.Option(help="A restaurant to give a page, by name or id; repeat it. By default your own."),
    ] = None,
) -> None:
    """Write a report for a manager. It opens offline, prints well, and names no reviewer."""
    from dashboard.report.document import default_venues, document
    from dashboard.report.workbook import workbook
    from engine.insights.restaurants.venues import find_venue

    source = opened(analysis)
    match out.suffix.lower():
        case ".html" | ".htm":
            venue_ids = [find_venue(source, name) for name in venue] if venue else default_venues(source)
            content = document(source, venue_ids).encode()
        case ".xlsx":
            content = workbook(source)
        case _:
            raise UserError(f"{out.name} must end in .html or .xlsx.")
    with replacing(out) as draft:
        draft.write_bytes(content)
    typer.echo(f"Wrote {out}")

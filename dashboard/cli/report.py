from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.arguments import AnalysisArgument, PeriodOption, VenuesOption, edition_of, opened
from engine.errors import UserError
from engine.files import replacing


def report(
    analysis: AnalysisArgument,
    out: Annotated[
        Path, typer.Option(help=".html to read or print, .pptx for a deck, .txt for a digest, or .xlsx for a workbook.")
    ] = Path("report.html"),
    venue: VenuesOption = None,
    period: PeriodOption = None,
) -> None:
    """Write something to send to a manager. With --venue, the .html is one printed page about that restaurant.

    It opens offline, and holds only what `aftertaste share` shows to viewers.
    """
    from dashboard.report.digest import digest
    from dashboard.report.document import default_venues, document
    from dashboard.report.workbook import workbook

    edition = edition_of(opened(analysis), venue, period)
    match out.suffix.lower():
        case ".html" | ".htm":
            venue_ids = edition.scope.venue_ids if venue else None
            content = document(edition, venue_ids or default_venues(edition.filtered), summary=not venue).encode()
        case ".pptx":
            from dashboard.report.deck.slides import deck

            content = deck(edition)
        case ".txt":
            content = digest(edition).encode()
        case ".xlsx":
            content = workbook(edition)
        case _:
            raise UserError(f"{out.name} must end in .html, .pptx, .txt or .xlsx.")
    with replacing(out) as draft:
        draft.write_bytes(content)
    typer.echo(f"Wrote {out}")

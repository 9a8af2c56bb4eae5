from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.cli.arguments import PeriodOption, VenuesOption, edition_of, opened
from dashboard.cli.reading import Reading, reads_files
from engine.errors import UserError
from engine.files import replacing

if TYPE_CHECKING:
    from engine.analysis.analysis import Analysis
    from engine.ingest.dataset import Dataset


@reads_files
def digest(
    reading: Reading,
    add_to: Annotated[str, typer.Option(help="The analysis: a folder, or an id from `aftertaste list`.")],
    out: Annotated[Path, typer.Option(help="A .txt file.")] = Path("digest.txt"),
    venue: VenuesOption = None,
    period: PeriodOption = None,
) -> None:
    """Add the exports that are new in a folder, and write a digest of what they brought. Made to run on a schedule.

    It asks nothing, and is safe to repeat. A file that cannot be added is named in the digest, and the exit code is 1.
    """
    import engine
    from dashboard.report.digest import digest as write_digest
    from engine.analysis.new_exports import mark_digested, was_digested

    if out.suffix.lower() != ".txt":
        raise UserError(f"{out.name} must end in .txt.")
    analysis = opened(add_to)
    notices = _add_new(reading, analysis, out)
    if set(analysis.stages.values()) - {"done", "skipped"}:
        engine.update(analysis.root)
    notices += [
        f"The step {name} failed: {step.reason}" for name, step in analysis.records.items() if step.state == "failed"
    ]
    stale = was_digested(analysis, before=date.today())
    text = write_digest(edition_of(analysis, venue, period), new=True, notices=notices, stale=stale)
    with replacing(out) as draft:
        draft.write_bytes(text.encode())
    mark_digested(analysis, date.today())
    typer.echo(f"Wrote {out}")
    if notices:
        raise typer.Exit(1)


def _add_new(reading: Reading, analysis: "Analysis", out: Path) -> list[str]:
    """Says what each file brought, and returns why any was refused."""
    from dashboard.wording.additions import outcome
    from dashboard.wording.reading import printable
    from engine.analysis.new_exports import add_new, exports_in

    def read(path: Path) -> "Dataset":
        one = replace(reading, files=[path])
        if reading.venue_from == "folder":  # a file that is read alone has no folder in its name
            one = replace(one, venue_from="all", venue_name=path.resolve().parent.name)
        return one.read(earlier=analysis.report)

    refusals = []
    for path, addition, reason in add_new(analysis, exports_in(reading.files, without=[out, analysis.root]), read):
        said = printable(f"{path.name}: {outcome(addition)}" if addition else f"{path.name} was not added. {reason}")
        typer.echo(said, err=not addition)
        refusals += [] if addition else [said]
    return refusals

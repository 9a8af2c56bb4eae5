"""The commands that change an analysis' reviews, other than adding an export."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.cli.analyze import say_what_it_brought, update
from dashboard.cli.arguments import AnalysisArgument, YesOption, opened

if TYPE_CHECKING:
    from engine.ingest.history.ledger import Addition


def list_additions(analysis: AnalysisArgument) -> None:
    """List the first import and every addition since, with what each brought."""
    from dashboard.wording.additions import details, outcome, title

    for addition in opened(analysis).additions:
        typer.echo(f"{addition.number:>3}  {addition.at.astimezone():%Y-%m-%d %H:%M}  {title(addition)}")
        for line in (outcome(addition), *details(addition)):
            typer.echo(f"     {line}")


def undo(
    analysis: AnalysisArgument,
    number: Annotated[int | None, typer.Argument(help="From `aftertaste additions`; by default the last.")] = None,
    yes: YesOption = False,
) -> None:
    """Take back an addition. Reviews that another addition brought too stay."""
    from engine.analysis import additions
    from engine.ingest.history.changes import find_addition

    source = opened(analysis)
    addition = find_addition(source.additions, number)
    if yes or typer.confirm(f"Undo {_described(addition)}?", abort=True):
        additions.undo(source.root, addition.number)
        typer.echo(f"Undid {_described(addition)}.")
        update(analysis)


def add_venues(
    analysis: AnalysisArgument,
    file: Annotated[Path, typer.Argument(help="A table of the restaurants.")],
    encoding: Annotated[str | None, typer.Option(help="The file's encoding, such as utf-8 or cp1252.")] = None,
) -> None:
    """Add a table of restaurants to an analysis: their names, cuisines, prices and places."""
    from engine.analysis import additions

    say_what_it_brought(additions.add_venues(file, opened(analysis).root, encoding=encoding))
    update(analysis)


def merge(
    analysis: AnalysisArgument,
    this: Annotated[str, typer.Argument(help="The restaurant that goes, by id or name.")],
    into: Annotated[str, typer.Argument(help="The restaurant that stays.")],
) -> None:
    """Count one restaurant's reviews, past and future, as another's."""
    from engine.analysis import additions

    say_what_it_brought(additions.merge_venues(opened(analysis).root, this, into))
    update(analysis)


def erase(
    analysis: AnalysisArgument,
    reviewer: Annotated[str, typer.Argument(help="The reviewer's id or name.")],
    yes: YesOption = False,
) -> None:
    """Erase a reviewer for good, with all versions of their reviews. Later additions leave them out."""
    from dashboard.wording import counted
    from dashboard.wording.reading import printable
    from engine.analysis.erasure import erase_reviewer
    from engine.ingest.history.erasure import find_reviewer

    source = opened(analysis)
    reviews = source.query("SELECT user_id, user_name FROM reviews")
    user_id = find_reviewer(reviews, reviewer)
    theirs = f"{printable(reviewer)} and their {counted((reviews['user_id'] == user_id).sum(), 'review')}"
    if yes or typer.confirm(f"Erase {theirs}? It cannot be undone.", abort=True):
        erase_reviewer(source.root, user_id)
        typer.echo(f"Erased {theirs}. Your own files, and packs and reports made earlier, still hold them.")
        update(analysis)


def _described(addition: "Addition") -> str:
    from dashboard.wording.additions import outcome, title

    return f"addition {addition.number}, {title(addition)} ({outcome(addition).rstrip('.')})"

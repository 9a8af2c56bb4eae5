from typing import Annotated

import typer

from dashboard.cli.arguments import AnalysisArgument, opened
from engine.errors import UserError

_PERSON, _COLUMN = "EMAIL", "COLUMN"


def share(
    analysis: AnalysisArgument,
    add: Annotated[list[str] | None, typer.Option("--with", metavar=_PERSON, help="Add a viewer.")] = None,
    drop: Annotated[list[str] | None, typer.Option("--without", metavar=_PERSON, help="Remove a viewer.")] = None,
    nobody: Annotated[bool, typer.Option("--with-nobody", help="Remove every viewer.")] = False,
    show: Annotated[list[str] | None, typer.Option(metavar=_COLUMN, help="Show one of your files' columns.")] = None,
    hide: Annotated[list[str] | None, typer.Option(metavar=_COLUMN, help="Hide it again.")] = None,
    staff_names: Annotated[bool | None, typer.Option(help="Show the names of staff.")] = None,
    replies: Annotated[bool | None, typer.Option(help="Show the text of owners' replies.")] = None,
    notes: Annotated[bool | None, typer.Option(help="Show your notes on handled reviews and actions.")] = None,
) -> None:
    """Choose who may view an analysis, and what viewers see. With no option, say how it is shared."""
    from engine.analysis.sharing.choices import address, change_sharing, read_sharing
    from engine.insights.reviews.search import own_columns

    source = opened(analysis)
    sharing, columns = read_sharing(source.root), own_columns(source)
    if unknown := [name for name in (*(show or ()), *(hide or ())) if name not in (*columns, *sharing.columns)]:
        raise UserError(f"The reviews have no other column “{unknown[0]}”. They have: {', '.join(columns) or 'none'}.")
    changes: dict[str, object] = {"staff_names": staff_names, "replies": replies, "notes": notes}
    if add or drop or nobody:
        dropped, viewers = [address(each) for each in drop or ()], () if nobody else sharing.viewers or ()
        if sharing.viewers is not None and (strangers := set(dropped) - set(sharing.viewers)):
            raise UserError(f"It is not shared with {min(strangers)}, so nothing was changed. Check the spelling.")
        changes["viewers"] = [each for each in (*viewers, *map(address, add or ())) if each not in dropped]
    if show or hide:
        changes["columns"] = [
            name for name in dict.fromkeys((*sharing.columns, *(show or ()))) if name not in (hide or ())
        ]
    if changes := {name: value for name, value in changes.items() if value is not None}:
        sharing = change_sharing(source.root, **changes)

    unchosen = "none chosen; all on the sign-in list while `aftertaste open` names this analysis"
    typer.echo(f"Viewers: {unchosen if sharing.viewers is None else ', '.join(sharing.viewers) or 'nobody'}")
    typer.echo(f"Columns shown: {', '.join(sharing.columns) or 'none'}")
    typer.echo(f"Columns hidden: {', '.join(name for name in columns if name not in sharing.columns) or 'none'}")
    typer.echo(f"Staff names: {'shown' if sharing.staff_names else 'hidden'}")
    typer.echo(f"Replies: {'shown' if sharing.replies else 'hidden'}")
    typer.echo(f"Notes: {'shown' if sharing.notes else 'hidden'}")

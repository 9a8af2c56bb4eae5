import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.cli.arguments import AnalysisArgument, opened
from dashboard.cli.reading import Reading, reads_files
from engine.errors import UserError

if TYPE_CHECKING:
    from engine.analysis.analysis import Analysis
    from engine.ingest.dataset import Dataset
    from engine.ingest.history.changes import Change

SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting, such as topics.n_topics=12.")
]
ClusterOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the per-review work to this Dask scheduler.")
]


@reads_files
def analyze(
    reading: Reading,
    out: Annotated[
        Path | None, typer.Option(help="The analysis folder; by default a new one in the data folder.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="What the dashboard calls it.")] = None,
    add_to: Annotated[
        str | None, typer.Option(help="Add the files to this analysis, and update what they repeat.")
    ] = None,
    anyway: Annotated[bool, typer.Option("--anyway", help="Add them although they seem not to belong.")] = False,
    newest: Annotated[bool, typer.Option("--newest", help="Take their versions although they look older.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Drop the reviews that --out holds now.")] = False,
    assignments: SetOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Analyse reviews: topics, dishes, sentiment, personality, recommenders and explanations."""
    import engine
    from dashboard.cli.progress import stage_bars
    from dashboard.wording.reading import account, remarks
    from engine.analysis.library import new_folder

    if add_to and (out or name or assignments):
        raise UserError("--add-to keeps the analysis' folder, name and settings. Leave out --out, --name and --set.")
    if (replace and not out) or ((anyway or newest) and not add_to):
        raise UserError("--replace goes with --out, and --anyway and --newest go with --add-to.")
    settings = engine.Settings().changed(assignments or [])
    target = opened(add_to) if add_to else None
    dataset = reading.read(earlier=target.report) if target else reading.read()
    for line in (account(dataset.report), *remarks(dataset.report)):
        typer.echo(line)
    if target:
        _add(dataset, target.root, anyway=anyway, newest=newest)
    with stage_bars() as progress:
        if target:
            analysis = engine.update(target.root, progress=progress, cluster=cluster)
        else:
            name = name or (None if out else reading.files[0].stem)
            folder = out or new_folder(name or "")
            analysis = engine.analyze(
                dataset, folder, settings=settings, progress=progress, name=name, replace=replace, cluster=cluster
            )
    _sum_up(analysis)


def _add(dataset: "Dataset", folder: Path, *, anyway: bool, newest: bool) -> None:
    from dashboard.wording.reading import printable
    from engine.analysis import additions
    from engine.ingest.history.doubts import Doubtful

    try:
        change = additions.add(dataset, folder, anyway=anyway, newest=newest)
    except Doubtful as error:
        if not sys.stdin.isatty():
            raise
        typer.confirm(f"{printable(' '.join(error.doubts))} Add it anyway?", abort=True)
        change = additions.add(dataset, folder, anyway=True, newest=newest)
    say_what_it_brought(change)
    if change.addition.outdated:
        typer.echo("If this export is in fact the newest, add it again with --newest.")


def say_what_it_brought(change: "Change") -> None:
    from dashboard.wording.additions import details, outcome

    verdict = f"`aftertaste undo` takes back this addition, number {change.addition.number}."
    for line in (
        outcome(change.addition),
        *details(change.addition),
        verdict if change.matters else "Nothing changed.",
    ):
        typer.echo(line)


def update(
    analysis: AnalysisArgument,
    refit: Annotated[bool, typer.Option("--refit", help="Let every model learn from added reviews too.")] = False,
    assignments: SetOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Finish a stopped analysis, or apply edits and new settings. Only what changed is redone."""
    import engine
    from dashboard.cli.progress import stage_bars

    source = opened(analysis)
    settings = source.settings.changed(assignments or [])
    with stage_bars() as progress:
        engine.update(source.root, settings=settings, refit=refit, progress=progress, cluster=cluster)
    _sum_up(source)


def _sum_up(analysis: "Analysis") -> None:
    for stage, record in analysis.records.items():
        if record.state != "done":
            typer.echo(f"{stage} {record.state}: {record.reason}")
    typer.echo(f'{analysis.manifest.n_reviews:,} reviews. See them with: aftertaste open "{analysis.root}"')
    if "failed" in analysis.stages.values():
        raise typer.Exit(1)

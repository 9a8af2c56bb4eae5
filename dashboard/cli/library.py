import typer

from dashboard.cli.arguments import AnalysisArgument, YesOption


def list_analyses() -> None:
    """List the analyses in the data folder."""
    from engine.analysis import library
    from engine.errors import UserError

    stored = library.list_analyses()
    labels = library.labels({folder: entry for folder, entry in stored.items() if not isinstance(entry, UserError)})
    for folder, entry in stored.items():
        about = entry if isinstance(entry, UserError) else f"{labels[folder]}, {entry.n_reviews:,} reviews"
        typer.echo(f"{folder.name:<30} {about}")
    if not stored:
        typer.echo(f"No analyses in {library.analyses_folder()}")


def delete(analysis: AnalysisArgument, yes: YesOption = False) -> None:
    """Delete an analysis, with everything typed into it."""
    from engine.analysis import library

    folder = library.locate(analysis)
    if yes or typer.confirm(f"Delete {folder} for good?", abort=True):
        library.delete(folder)

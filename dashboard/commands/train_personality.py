from pathlib import Path
from typing import Annotated

import typer


def train_personality(
    files: Annotated[
        list[Path],
        typer.Argument(help="CSV, JSON lines or Parquet, a row per author: text, and type or the Big Five columns."),
    ],
    out: Annotated[Path, typer.Option(help="The folder for the model.")],
    reviews: Annotated[
        list[Path] | None, typer.Option(help="Unlabelled reviews, whose subject and stars the model learns to ignore.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the compact personality model. Rows whose `split` is "test" are only scored."""
    from rich.console import Console

    from engine.ingest.read import read_reviews
    from engine.personality.reports import accuracy_table
    from engine.personality.training.train import train
    from engine.personality.traits import FAMILIES, FAMILY_NAMES

    with Console(stderr=True).status("Reading the files") as status:
        review_sets = [read_reviews([path]).reviews for path in reviews or []]
        reports = train(files, out, review_sets=review_sets, seed=seed, progress=status.update)
    table = accuracy_table(reports).drop(columns=["family", "trait"])
    typer.echo(table.to_string(index=False, float_format="{:.3f}".format, na_rep=""))
    for family in FAMILIES:
        outcome = f"needs {reports[family]['min_words']} words" if family in reports else "no labels, so not retrained"
        typer.echo(f"{FAMILY_NAMES[family]}: {outcome}.")
    typer.echo(f'Use it with: aftertaste analyze FILE --set "personality.folder={out.resolve()}"')

from pathlib import Path
from typing import Annotated

import typer


def train_sentiment(
    files: Annotated[list[Path], typer.Argument(help="Review files with text and stars; each is balanced on its own.")],
    out: Annotated[Path, typer.Option(help="The .npz file for the weights.")],
    seed: Annotated[int, typer.Option(min=0)] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file of the same name.")] = False,
) -> None:
    """Train the scorer of clauses without a sentiment word. Texts whose `split` is "test" are left out."""
    from rich.console import Console

    from engine.errors import UserError
    from engine.ingest.read import read_reviews
    from engine.sentiment.implied.training import train_scorer, training_reviews

    if out.exists() and not overwrite:
        raise UserError(f"{out} exists already. Choose another name, or add --overwrite.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with Console(stderr=True).status("Reading the files") as status:
        reviews = training_reviews([read_reviews([path]).reviews for path in files], seed=seed)
        status.update(f"Learning from {len(reviews):,} reviews")
        scorer = train_scorer(reviews)
    scorer.save(out)
    typer.echo(f"Wrote {len(scorer.keys):,} weights, learned from {len(reviews):,} reviews, to {out}")

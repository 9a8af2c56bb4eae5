"""`aftertaste train foods`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer


def train_foods(
    labelled: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help='JSON lines of "text" and the "spans" of its foods.')
    ],
    reviews: Annotated[list[Path], typer.Argument(exists=True, help="Review files to make more examples from.")],
    out: Annotated[Path, typer.Option(help="Folder for the pipeline. The one in use is engine/food/pipeline.")],
    tagger: Annotated[
        str, typer.Option(help="spaCy pipeline that teaches the tags: name or folder.")
    ] = "en_core_web_sm",
    teacher: Annotated[
        str, typer.Option(help="Transformer that learns the foods: name or folder.")
    ] = "intfloat/e5-small-v2",
    work: Annotated[Path | None, typer.Option(help="Keep the teacher and its labels here, and reuse them.")] = None,
    seed: int = 0,
) -> None:
    """Train the tagger and the dish recogniser. Takes about 20 minutes on one core."""
    from engine.food.training.run import train

    with tempfile.TemporaryDirectory() as scratch:
        work = work or Path(scratch)
        train(labelled, reviews, tagger=tagger, teacher=teacher, work=work, out=out, seed=seed, say=typer.echo)
    typer.echo(f"Saved the pipeline in {out}")

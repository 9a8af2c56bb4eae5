"""`aftertaste train tagger`."""

from pathlib import Path
from typing import Annotated

import typer


def train_tagger(
    reviews: Annotated[list[Path], typer.Argument(exists=True, help="Review files with English text.")],
    out: Annotated[
        Path, typer.Option(help="Folder for the tagger. The one in use is engine/personality/transformer/tagger.")
    ],
    teacher: Annotated[str, typer.Option(help="spaCy pipeline whose tags to copy: name or folder.")] = "en_core_web_sm",
    seed: int = 0,
) -> None:
    """Train the part-of-speech tagger that the personality transformer reads."""
    from engine.personality.training.tagger import english_texts, train

    train(english_texts(reviews), teacher=teacher, out=out, seed=seed)
    typer.echo(f"Saved the tagger in {out}")

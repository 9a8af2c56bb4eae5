"""`aftertaste train reader`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import UserError


def train_reader(
    data: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="Folder of the review sets that the model card lists.")
    ],
    out: Annotated[Path, typer.Option(help="A new folder for the weights. The one in use is engine/reader/weights.")],
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Fine-tune the reader's teacher, distil its student and choose the thresholds. Takes about two hours."""
    if not find_spec("onnx"):
        raise UserError("Training the reader needs the onnx package: install Aftertaste with its `training` extra.")
    if out.exists() and any(out.iterdir()):
        raise UserError(f"{out} is not empty. Choose a new folder.")
    from engine.reader.training.run import train

    train(data, out, seed=seed, progress=typer.echo)
    typer.echo(f"Saved the reader in {out}")

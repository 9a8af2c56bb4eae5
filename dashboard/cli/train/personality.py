from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import UserError


def train_personality(
    files: Annotated[
        list[Path],
        typer.Argument(help="CSV, JSON lines or Parquet, a row per author: text, and type or the Big Five columns."),
    ],
    out: Annotated[Path, typer.Option(help="The folder for the model.")],
    reviews: Annotated[
        list[Path] | None, typer.Option(help="Unlabelled reviews, whose subject and stars the models learn to ignore.")
    ] = None,
    transformer: Annotated[bool, typer.Option("--transformer", help="Train the transformer model too.")] = False,
    compare: Annotated[bool, typer.Option("--compare", help="And compare it with other methods.")] = False,
    compact_only: Annotated[
        list[Path] | None, typer.Option(help="A labelled file that only the compact model reads, to save time.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A name on Hugging Face, or a folder. Default: MiniLM-L6.")
    ] = None,
    layers: Annotated[int | None, typer.Option(min=1, help="How many of its layers are run. Default: 3.")] = None,
    cache: Annotated[Path | None, typer.Option(help="Finished steps, to resume from. Default: OUT/cache.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the personality models. Rows whose `split` is "test" are only scored."""
    from rich.console import Console

    from engine.ingest.read import read_reviews
    from engine.personality.reports import accuracy_table, read_comparison
    from engine.personality.training.anchors import make_anchors
    from engine.personality.training.corpus import read_corpus
    from engine.personality.training.train import check_network_corpora, train_compact, train_transformer
    from engine.personality.traits import FAMILIES, FAMILY_NAMES
    from engine.personality.transformer.design import Design

    if (compare or encoder or layers) and not transformer:
        raise UserError("--compare, --encoder and --layers go with --transformer.")
    if compare and not find_spec("imblearn"):
        raise UserError('--compare needs imbalanced-learn. Install it with: pip install ".[benchmarks]"')
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())
    with Console(stderr=True).status("Reading the files") as status:
        corpora, others = ([read_corpus(path) for path in paths] for paths in (files, compact_only or []))
        if transformer:
            check_network_corpora(corpora)
        anchors = make_anchors([read_reviews([path]).reviews for path in reviews or []], seed=seed)
        models = {"compact": train_compact(corpora + others, out, anchors=anchors, seed=seed, progress=status.update)}
        if transformer:
            models["transformer"] = train_transformer(
                corpora,
                out,
                cache or out / "cache",
                design=Design(encoder or Design().encoder, layers or Design().layers),
                teacher_only=others,
                anchors=anchors,
                compare=compare,
                seed=seed,
                progress=status.update,
            )

    tables = {f"AUC, {name}": accuracy_table(own).drop(columns=["family", "trait"]) for name, own in models.items()}
    for title, table in (tables | ({"Methods": read_comparison(out)} if compare else {})).items():
        typer.echo(f"{title}\n{table.to_string(index=False, float_format='{:.3f}'.format, na_rep='')}\n")
    for family in FAMILIES.keys() - models["compact"].keys():
        typer.echo(f"No file has {FAMILY_NAMES[family]} labels, so that part was not trained again.")
    typer.echo(f'Use it with: aftertaste analyze FILE --set "personality.folder={out.resolve()}"')

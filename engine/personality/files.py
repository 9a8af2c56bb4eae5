"""The files of a model folder. Each part (a family of the compact model, or the transformer) has two."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import UserError

SHIPPED = Path(__file__).with_name("weights")
COMPACT, TRANSFORMER = MODELS = ("compact", "transformer")
COMPARISON = "comparison"  # a part with a report and no weights


def weights_path(folder: Path, part: str) -> Path:
    return folder / f"{part}.npz"


def report_path(folder: Path, part: str) -> Path:
    return folder / f"{part}.json"


def read_report(folder: Path, part: str) -> Any:
    """What training measured."""
    return json.loads(report_path(folder, part).read_text(encoding="utf-8"))


def write_report(folder: Path, part: str, report: object) -> None:
    report_path(folder, part).write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")


def copy_part(part: str, source: Path, target: Path) -> None:
    for path in (weights_path, report_path):
        if path(source, part).exists():
            path(target, part).write_bytes(path(source, part).read_bytes())


@contextmanager
def reading_model(folder: Path, model: str) -> Iterator[None]:
    """Turn a missing or damaged file into a message."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise UserError(
            f"{folder} holds no complete {model} personality model. `aftertaste train personality` writes one."
        ) from error

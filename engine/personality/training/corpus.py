"""Files of labelled authors."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.columns import TEXT
from engine.errors import UserError
from engine.personality.traits import FAMILIES, MBTI
from engine.resources import read_lines

MIN_PER_CLASS = 10

_TYPE_TALK = re.compile("|".join(read_lines(Path(__file__).with_name("type_talk.txt"))), re.IGNORECASE)
_READERS = {".csv": pd.read_csv, ".parquet": pd.read_parquet, ".jsonl": lambda path: pd.read_json(path, lines=True)}
_BIG_FIVE_COLUMNS = [trait.removeprefix("big5_") for trait in FAMILIES["big5"]]
_ANSWERS = dict.fromkeys(["true", "yes", "y", "1", "1.0"], True) | dict.fromkeys(
    ["false", "no", "n", "0", "0.0"], False
)


@dataclass(frozen=True)
class Corpus:
    """The authors of one file, with type talk masked."""

    name: str
    family: str
    texts: NDArray[np.object_]
    labels: NDArray[np.bool_]  # (n_authors, n_traits)
    held_out: NDArray[np.bool_]


def mask_type_talk(text: str) -> str:
    return _TYPE_TALK.sub(" ", text)


def read_corpus(path: Path) -> Corpus:
    """A file with a row per author: `text`, then `type` or the five Big Five columns, and perhaps `split`."""
    rows = _read_rows(path).rename(columns=lambda name: str(name).strip().lower())
    if TEXT not in rows:
        raise UserError(f"{path.name} has no “text” column.")
    rows = rows[rows[TEXT].astype("str").str.strip().str.len() > 0]
    if "type" in rows:
        family, labels = "mbti", _type_letters(rows["type"], path)
    elif set(_BIG_FIVE_COLUMNS) <= set(rows):
        family, labels = "big5", np.column_stack([_answers(rows[name], path) for name in _BIG_FIVE_COLUMNS])
    else:
        raise UserError(f"{path.name} needs a “type” column (INTJ...) or the columns {', '.join(_BIG_FIVE_COLUMNS)}.")
    held_out = _lower(rows["split"]).eq("test").to_numpy() if "split" in rows else np.zeros(len(rows), bool)
    for trait, column in zip(FAMILIES[family], labels[~held_out].T, strict=True):
        if min(column.sum(), (~column).sum()) < MIN_PER_CLASS:
            raise UserError(f"{path.name} needs at least {MIN_PER_CLASS} training authors on each side of {trait}.")
    texts = np.array([mask_type_talk(str(text)) for text in rows[TEXT]], object)
    return Corpus(path.name, family, texts, labels, held_out)


def _read_rows(path: Path) -> pd.DataFrame:
    if path.suffix.lower() not in _READERS:
        raise UserError(f"{path.name} must be one of these kinds of file: {', '.join(_READERS)}.")
    try:
        return _READERS[path.suffix.lower()](path)
    except (OSError, ValueError) as error:
        raise UserError(f"{path.name} cannot be read: {error}") from error


def _lower(column: pd.Series) -> pd.Series:
    return column.astype("str").str.strip().str.lower()


def _type_letters(column: pd.Series, path: Path) -> NDArray[np.bool_]:
    types = _lower(column)
    wrong = column[~types.str.fullmatch("[ei][ns][tf][jp]")]
    if len(wrong):
        raise UserError(f"In {path.name}, “{wrong.iloc[0]}” is not one of the sixteen types.")
    return np.array([[letter in name for letter in "entj"] for name in types], bool).reshape(-1, len(MBTI))


def _answers(column: pd.Series, path: Path) -> NDArray[np.bool_]:
    """Yes or no as given; a numeric score is split at its median."""
    answers = _lower(column).map(_ANSWERS)
    if answers.notna().all():
        return answers.to_numpy(bool)
    scores = pd.to_numeric(column, errors="coerce")
    if scores.isna().any():
        raise UserError(f"In {path.name}, every row of “{column.name}” must be yes or no, or every row a number.")
    return (scores > scores.median()).to_numpy(bool)

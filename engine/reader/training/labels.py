"""The model-labelled sentences. labels/README.md gives their format and how they were drawn."""

import zlib
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from engine.reader.training.corpus import source_texts

FOLDER = Path(__file__).with_name("labels")
DISH, STAFF = "dish", "staff"
OPINION_OF_SIGN = {"-": -1, "0": 0, "+": 1}
_DEVELOPMENT_ONE_IN = 10


class Mark(NamedTuple):
    """A point with its cue, or a name with the opinion on it. Offsets count characters of the sentence."""

    key: str  # a point, DISH or STAFF
    opinion: int | None
    start: int
    end: int  # equal to `start` where a point has no cue


def parse_marks(written: str) -> list[Mark]:
    marks = []
    for item in written.split():
        key, start, end = item.split(":")
        named = key[:-1] in (DISH, STAFF)
        marks.append(
            Mark(key[:-1] if named else key, OPINION_OF_SIGN[key[-1]] if named else None, int(start), int(end))
        )
    return marks


def read_labels(data: Path, folder: Path = FOLDER) -> pd.DataFrame:
    """A row per sentence: text, language, drawn, review, sentiment, marks, and whether it is kept for `development`."""
    parts = []
    for path in sorted(folder.glob("*/*.tsv")):
        rows = pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False, dtype={"text": str, "marks": str})
        if "text" in rows:
            rows = rows.assign(language=path.stem, drawn="written", review=rows["text"])
        else:
            source = source_texts(data, path.stem)
            places = rows[["field", "row", "start", "end"]].itertuples(index=False)
            rows["text"] = [source[field].iat[row][start:end] for field, row, start, end in places]
            rows = rows.assign(language=source["language"].iat[0], review=path.stem + "/" + rows["row"].astype(str))
        parts.append(rows[["text", "language", "drawn", "review", "sentiment", "marks"]])
    labels = pd.concat(parts, ignore_index=True)
    development = [zlib.crc32(review.encode()) % _DEVELOPMENT_ONE_IN == 0 for review in labels["review"]]
    return labels.assign(marks=labels["marks"].map(parse_marks), development=development)

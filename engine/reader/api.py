"""Reading plain texts, without an analysis."""

from collections.abc import Iterable

import pandas as pd

from engine.errors import UserError
from engine.ingest.languages import detect_languages
from engine.reader.model import shipped_reader
from engine.reader.points import POINTS
from engine.reader.reading import Reading
from engine.text.tokens import tokenize


def read_texts(texts: Iterable[str | None]) -> Reading:
    if isinstance(texts, str):
        raise UserError("Pass a list of texts, not a single string.")
    tokens = tokenize(texts)
    return shipped_reader().read(tokens, detect_languages(pd.Series(tokens.texts, dtype="str")).tolist())


def find_points(texts: Iterable[str | None]) -> pd.DataFrame:
    """A row per point that a sentence makes: text_index, start, end, point, theme, confidence and kind.

    `texts[text_index][start:end]` is the clause that makes it. `kind` is complaint, incident or praise.
    """
    found = read_texts(texts).points
    catalogue = pd.DataFrame(POINTS.values(), dtype="str").set_index("key")
    return found.join(catalogue, on="point")[["text_index", "start", "end", "point", "theme", "confidence", "kind"]]


def find_staff(texts: Iterable[str | None]) -> pd.DataFrame:
    """A row per mention of a member of staff by name: text_index, start, end, name, and sentiment from -1 to 1."""
    return staff_in(read_texts(texts))


def staff_in(reading: Reading) -> pd.DataFrame:
    found = reading.staff
    places = found[["text_index", "start", "end"]]
    names = [reading.tokens.texts[text][start:end] for text, start, end in places.itertuples(index=False)]
    return places.assign(name=pd.array(names, dtype="str"), sentiment=found["sentiment"])

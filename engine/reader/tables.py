"""A reading as an analysis stores it. Spans run from `start` to `stop`, since "end" is a word of SQL."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.columns import FIELD, HEADLINE, ROW, TEXT
from engine.reader.api import staff_in
from engine.reader.points import POINTS
from engine.reader.reading import Reading

_FIELDS = pd.CategoricalDtype([HEADLINE, TEXT])


def point_catalogue() -> pd.DataFrame:
    return pd.DataFrame(POINTS.values(), dtype="str").rename(columns={"key": "point"})


def stored_tables(
    reading: Reading, rows: NDArray[np.integer], field: str, first_sentence: int = 0
) -> dict[str, pd.DataFrame]:
    """`rows` has the review of each text, and `field` says which part of them was read."""
    sentences, points = reading.sentences, reading.points
    around = sentences.iloc[points["sentence"]]
    tables = {
        "sentences": sentences.assign(
            sentiment=sentences["sentiment"].round(2),
            sentence=np.arange(len(sentences), dtype=np.int32) + first_sentence,
        ),
        "read_points": points.assign(
            sentence=points["sentence"] + first_sentence,
            point=pd.Categorical(points["point"], list(POINTS)),
            confidence=points["confidence"].round(3),
            sentence_start=around["start"].to_numpy(),
            sentence_stop=around["end"].to_numpy(),
        ),
        "staff_mentions": staff_in(reading),
    }
    for table in tables.values():
        table.insert(0, ROW, rows[table.pop("text_index")])
        table.insert(1, FIELD, pd.Series(field, table.index, _FIELDS))
    return {name: table.rename(columns={"end": "stop", "cue_end": "cue_stop"}) for name, table in tables.items()}

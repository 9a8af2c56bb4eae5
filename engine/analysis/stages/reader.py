"""The reader's one pass over every text and headline: points, sentences with their vectors, staff and dishes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from engine.analysis.batches import read_batch, read_headlines, write_dish_reading
from engine.analysis.context import Context
from engine.analysis.storage import digest, table_path, write_table
from engine.columns import FIELD, HEADLINE, LANGUAGE, ROW, TEXT
from engine.reader.api import staff_in
from engine.reader.dishes import DishReading
from engine.reader.model import shipped_reader
from engine.reader.points import POINTS
from engine.reader.reading import Reading
from engine.reader.vectors import write_vectors

_FIELDS = pd.CategoricalDtype([HEADLINE, TEXT])


def run(context: Context) -> None:
    jobs = {digest(context.method, source.name): (source,) for source in context.batches_of("tokens")}
    folders = context.fill_batches(read, jobs)
    sizes = [pq.read_metadata(table_path(folder, "sentences")).num_rows for folder in folders]
    firsts = {"sentence": np.cumsum([0, *sizes[:-1]], dtype=np.int32)}
    context.gather(folders, "sentences", firsts)
    context.gather(folders, "points", firsts)
    context.gather(folders, "staff_mentions")
    context.write("point_catalogue", pd.DataFrame(POINTS.values(), dtype="str").rename(columns={"key": "point"}))


def read(folder: Path, source: Path) -> None:
    """Sentences are numbered from 0 in each batch, in the order of its vectors."""
    parts, vectors, first_sentence = [], [], 0
    for field, batch in ((TEXT, read_batch([source])), (HEADLINE, read_headlines(source))):
        reading = shipped_reader().read(batch.tokens, batch.reviews[LANGUAGE].tolist())
        if field == TEXT:
            write_dish_reading(folder, DishReading.of(reading))
        rows = batch.reviews[ROW].to_numpy()
        parts.append({name: _placed(table, rows, field) for name, table in _tables(reading, first_sentence).items()})
        vectors.append(reading.vectors)
        first_sentence += len(reading.vectors)
    for name in parts[0]:
        write_table(folder, name, pd.concat(part[name] for part in parts))
    write_vectors(folder, np.vstack(vectors))


def _tables(reading: Reading, first_sentence: int) -> dict[str, pd.DataFrame]:
    sentences, points = reading.sentences, reading.points
    around = sentences.iloc[points["sentence"]]
    return {
        "sentences": sentences.assign(
            sentiment=sentences["sentiment"].round(2),
            sentence=np.arange(len(sentences), dtype=np.int32) + first_sentence,
        ),
        "points": points.assign(
            sentence=points["sentence"] + first_sentence,
            point=pd.Categorical(points["point"], list(POINTS)),
            confidence=points["confidence"].round(3),
            sentence_start=around["start"].to_numpy(),
            sentence_stop=around["end"].to_numpy(),
        ),
        "staff_mentions": staff_in(reading),
    }


def _placed(table: pd.DataFrame, rows: np.ndarray, field: str) -> pd.DataFrame:
    """Stored spans run from `start` to `stop`, since "end" is a word of SQL."""
    table = table.rename(columns={"end": "stop", "cue_end": "cue_stop"})
    table.insert(0, ROW, rows[table.pop("text_index")])
    table.insert(1, FIELD, pd.Series(field, table.index, _FIELDS))
    return table

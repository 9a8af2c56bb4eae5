"""The reader's one pass over every text and headline: points, sentences with their vectors, staff and dishes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from engine.analysis.batches import read_batch, read_headlines, write_dish_reading
from engine.analysis.context import Context
from engine.analysis.storage import digest, table_path, write_table
from engine.columns import HEADLINE, LANGUAGE, ROW, TEXT
from engine.reader.dishes import DishReading
from engine.reader.model import shipped_reader
from engine.reader.tables import point_catalogue, stored_tables
from engine.reader.vectors import write_vectors


def run(context: Context) -> None:
    jobs = {digest(context.method, source.name): (source,) for source in context.batches_of("tokens")}
    folders = context.fill_batches(read, jobs)
    sizes = [pq.read_metadata(table_path(folder, "sentences")).num_rows for folder in folders]
    firsts = {"sentence": np.cumsum([0, *sizes[:-1]], dtype=np.int32)}
    context.gather(folders, "sentences", firsts)
    context.gather(folders, "read_points", firsts)
    context.gather(folders, "staff_mentions")
    context.write("point_catalogue", point_catalogue())


def read(folder: Path, source: Path) -> None:
    """Sentences are numbered from 0 in each batch, in the order of its vectors."""
    parts, vectors, first_sentence = [], [], 0
    for field, batch in ((TEXT, read_batch([source])), (HEADLINE, read_headlines(source))):
        reading = shipped_reader().read(batch.tokens, batch.reviews[LANGUAGE].tolist())
        if field == TEXT:
            write_dish_reading(folder, DishReading.of(reading))
        parts.append(stored_tables(reading, batch.reviews[ROW].to_numpy(), field, first_sentence))
        vectors.append(reading.vectors)
        first_sentence += len(reading.vectors)
    for name in parts[0]:
        write_table(folder, name, pd.concat(part[name] for part in parts))
    write_vectors(folder, np.vstack(vectors))

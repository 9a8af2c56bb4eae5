"""Cuts the reviews into batches and tokenises each text and headline, once, for every later stage.

A batch is never changed. A review that is new or edited goes into a new one, and what an older batch holds of it is
marked as superseded, so the other reviews in that batch are not read again.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object

from engine.analysis import batches
from engine.analysis.context import Context
from engine.analysis.storage import digest, table_path
from engine.columns import HEADLINE, LANGUAGE, ROW, TEXT
from engine.errors import CannotRun

BATCH_CHARACTERS = 1_000_000
_HASHED_AT_ONCE = 20_000  # reviews, whose texts become Python strings meanwhile

_REVIEWS = f"SELECT {', '.join(batches.COLUMNS)} FROM reviews WHERE text IS NOT NULL OR headline IS NOT NULL"


def run(context: Context) -> None:
    reviews = context.long_query(_REVIEWS).sort_values(ROW, ignore_index=True)
    if reviews.empty:
        raise CannotRun("The file has no review text.")
    reviews = reviews.astype({TEXT: "str", HEADLINE: "str", LANGUAGE: "str"})
    parts = (reviews[first : first + _HASHED_AT_ONCE] for first in range(0, len(reviews), _HASHED_AT_ONCE))
    reviews[batches.CONTENT] = pd.concat(hash_pandas_object(part, index=False, categorize=False) for part in parts)

    superseded, waiting = _reusable(context.root.glob(f"batches/tokens-{context.method}*"), reviews)
    jobs: dict[str, tuple[pd.DataFrame, ...]] = {folder.name.partition("-")[2]: () for folder in superseded}
    rest = reviews[waiting]
    lengths = rest[TEXT].str.len().fillna(0) + rest[HEADLINE].str.len().fillna(0)
    for _, batch in rest.groupby(lengths.cumsum() // BATCH_CHARACTERS):
        jobs[context.method + digest(hashlib.sha256(batch[batches.CONTENT].to_numpy()).hexdigest())] = (batch,)
    batches.write_superseded(context.folder, [*superseded.values()])
    context.gather(context.fill_batches(batches.write_batch, jobs), "text_lengths")


def _reusable(folders: Iterable[Path], reviews: pd.DataFrame) -> tuple[dict[Path, np.ndarray], np.ndarray]:
    """The cached batches that are mostly up to date, each with its rows that are not; and which reviews none holds.

    One that holds a review which has left the analysis is not used, so that its text leaves too.
    """
    cached = {folder: pd.read_parquet(table_path(folder, batches.ROWS)) for folder in sorted(folders)}
    rows, wanted = pd.Index(reviews[ROW]), pd.Index(reviews[batches.CONTENT])
    waiting, chosen = np.ones(len(reviews), bool), {}
    for folder in sorted(cached, key=lambda folder: -len(cached[folder])):
        places = wanted.get_indexer(cached[folder][batches.CONTENT])
        live = (places >= 0) & waiting[places]
        if live.mean() >= 0.5 and (rows.get_indexer(cached[folder][ROW]) >= 0).all():
            waiting[places[live]] = False
            chosen[folder] = cached[folder][ROW].to_numpy()[~live]
    return dict(sorted(chosen.items(), key=lambda item: cached[item[0]][ROW].iloc[0])), waiting

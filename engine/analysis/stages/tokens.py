"""Cuts the reviews into batches and tokenises each text and headline, once, for every later stage."""

import hashlib

import pandas as pd

from engine.analysis.batches import write_batch
from engine.analysis.context import Context
from engine.analysis.storage import digest
from engine.columns import ADDED, HEADLINE, TEXT
from engine.errors import CannotRun

BATCH_CHARACTERS = 1_000_000


def run(context: Context) -> None:
    reviews = context.query("SELECT * FROM full_reviews WHERE text IS NOT NULL OR headline IS NOT NULL ORDER BY row")
    if reviews.empty:
        raise CannotRun("The file has no review text.")
    reviews = reviews.astype({TEXT: "str", HEADLINE: "str"})
    lengths = reviews[TEXT].str.len().fillna(0) + reviews[HEADLINE].str.len().fillna(0)
    # Added reviews start batches of their own, so the earlier batches stay as they are.
    number = lengths.cumsum() // BATCH_CHARACTERS
    jobs = {_key(batch, context.method): (batch,) for _, batch in reviews.groupby([reviews[ADDED], number])}
    context.gather(context.fill_batches(write_batch, jobs), "text_lengths")


def _key(batch: pd.DataFrame, method: str) -> str:
    known = batch.dropna(axis="columns", how="all")
    content = pd.util.hash_pandas_object(known, index=False, categorize=False).to_numpy()
    return digest(method, list(known.columns), hashlib.sha256(content).hexdigest())

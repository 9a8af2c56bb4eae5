"""Cuts the reviews into batches and tokenises each, once, for every later stage."""

import hashlib

import pandas as pd

from engine.analysis.batches import write_batch
from engine.analysis.context import Context
from engine.analysis.storage import digest
from engine.columns import ADDED, ANALYSED_LANGUAGES, TEXT
from engine.errors import CannotRun

BATCH_CHARACTERS = 1_000_000


def run(context: Context) -> None:
    reviews = context.query(
        "SELECT * FROM full_reviews WHERE text IS NOT NULL AND language IN $languages ORDER BY row",
        languages=list(ANALYSED_LANGUAGES),
    )
    if reviews.empty:
        has_text = context.query("SELECT count(text) FROM reviews").iloc[0, 0]
        raise CannotRun("No review is in English or Chinese." if has_text else "The file has no review text.")
    # Added reviews start batches of their own, so the earlier batches stay as they are.
    number = reviews[TEXT].str.len().cumsum() // BATCH_CHARACTERS
    jobs = {_key(batch, context.method): (batch,) for _, batch in reviews.groupby([reviews[ADDED], number])}
    context.gather(context.fill_batches(write_batch, jobs), "text_lengths")


def _key(batch: pd.DataFrame, method: str) -> str:
    known = batch.dropna(axis="columns", how="all")
    content = pd.util.hash_pandas_object(known, index=False, categorize=False).to_numpy()
    return digest(method, list(known.columns), hashlib.sha256(content).hexdigest())

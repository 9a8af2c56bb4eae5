"""The index through which questions are answered by meaning."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.batches import read_batch, read_headlines
from engine.analysis.context import Context
from engine.analysis.storage import digest, table_path
from engine.columns import FIELD, HEADLINE, LANGUAGE, ROW, TEXT
from engine.questions.index import SearchIndex, WordUses
from engine.questions.opening import READING_FILE
from engine.reader.vectors import SentenceVectors

_FIELDS = (TEXT, HEADLINE)  # in the order of the reader's vectors
_STAFF_WORDS = r"""
    SELECT word, count(*) AS uses
    FROM (SELECT unnest(regexp_extract_all(lower(name::VARCHAR), '\pL+')) AS word FROM staff_mentions) GROUP BY word
"""


def run(context: Context) -> None:
    readings = context.batches_of("reader")
    pairs = zip(context.batches_of("tokens"), readings, strict=True)
    folders = context.fill_batches(list_words, {digest(context.method, pair[1].name): pair for pair in pairs})
    SearchIndex.build(
        context.query("SELECT coalesce(mode(language ORDER BY language), 'en') FROM reviews").iloc[0].item(),
        [WordUses.load(folder, field) for folder in folders for field in _FIELDS],
        context.query("SELECT sentence, row FROM sentences"),
        context.long_query("SELECT sentence, point::VARCHAR AS point FROM read_points"),
        context.query(_STAFF_WORDS).set_index("word")["uses"],
        SentenceVectors(readings),
        context.root / last.folder if (last := context.before_additions()) else None,
    ).save(context.folder)
    (context.folder / READING_FILE).write_text(json.dumps(context.folder_of("reader").name))


def list_words(folder: Path, source: Path, reading: Path) -> None:
    sentences = pd.read_parquet(table_path(reading, "sentences"))
    for field, batch in zip(_FIELDS, (read_batch([source]), read_headlines(source)), strict=True):
        own, tokens = sentences[sentences[FIELD] == field], batch.tokens
        text_of_sentence = pd.Index(batch.reviews[ROW]).get_indexer(own[ROW])
        firsts = (text_of_sentence.astype(np.int64) << 32) + own["start"].to_numpy()
        sentence = np.searchsorted(firsts, (tokens.text_index.astype(np.int64) << 32) + tokens.starts, side="right") - 1
        WordUses.of(tokens, batch.reviews[LANGUAGE].tolist(), sentence, len(own)).save(folder, field)

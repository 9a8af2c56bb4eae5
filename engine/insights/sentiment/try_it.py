"""Any text, read as the analysis would read a review: with its lexicon and the analyst's themes and words."""

from typing import NamedTuple

import duckdb
import numpy as np
import pandas as pd

from engine.columns import RATING, ROW, TEXT
from engine.questions.clauses import NO_CLAUSES
from engine.reader.api import read_texts
from engine.reader.tables import point_catalogue, stored_tables
from engine.sentiment.api import text_scores
from engine.sentiment.mentions import POINTS_AFTER_WORDS, THEME_MENTIONS
from engine.sentiment.model import SentimentModel
from engine.sentiment.themes import shown_themes
from engine.sentiment.typed_phrases import find_typed, typed_phrases
from engine.source import Source

_MENTIONS = f"""
    SELECT m.*, t.label AS theme_label, c.label AS point_label, kind, confidence
    FROM ({THEME_MENTIONS}) m JOIN themes t USING (theme) LEFT JOIN point_catalogue c USING (point)
        LEFT JOIN points p ON (p.point, p.cue_start) = (m.point, m.word_start)
    ORDER BY m.start, confidence DESC, theme_label
"""


class Tried(NamedTuple):
    scores: pd.Series  # a row of `review_scores`
    mentions: pd.DataFrame  # as `theme_mentions`, with theme_label, point_label, kind and confidence
    staff: list[str]
    words: pd.DataFrame  # as from `SentimentModel.explain`


def try_text(source: Source, text: str) -> Tried:
    theme_edits, corrections = source.edits.get("theme"), source.edits.get("lexicon")
    reading, rows, themes = read_texts([text]), np.zeros(1, np.int32), shown_themes(theme_edits)
    tables = stored_tables(reading, rows, TEXT) | {
        "reviews": pd.DataFrame({ROW: rows, RATING: np.nan}),
        "point_catalogue": point_catalogue(),
        "typed_phrases": find_typed(reading.tokens, rows, TEXT, typed_phrases(theme_edits, corrections)),
        "answered": NO_CLAUSES,  # a question is answered among all the reviews, not by a text alone
        "themes": pd.DataFrame({"theme": list(themes), "label": [each.label for each in themes.values()]}, dtype="str"),
    }
    with duckdb.connect() as connection:
        for name, table in tables.items():
            connection.register(name, table.astype(dict.fromkeys(table.select_dtypes("category"), "str")))
        connection.execute(f"CREATE VIEW points AS {POINTS_AFTER_WORDS}")
        mentions = connection.execute(_MENTIONS, {"shown": list(themes)}).df()
    model = SentimentModel.load(source.model("sentiment"), corrections)
    staff = tables["staff_mentions"]["name"].unique().tolist()
    return Tried(text_scores(reading, model=model).iloc[0], mentions, staff, model.explain(reading.tokens))

"""The points and theme mentions that count: the reader's, with the analyst's themes and corrections."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.batches import read_batch, read_headlines
from engine.analysis.context import Context
from engine.analysis.saved_answers import Asked, saved_answers
from engine.analysis.storage import digest, write_table
from engine.columns import HEADLINE, ROW, TEXT
from engine.questions.clauses import NO_CLAUSES
from engine.sentiment.mentions import POINTS_AFTER_WORDS, THEME_MENTIONS
from engine.sentiment.point_corrections import corrected_points, corrections
from engine.sentiment.themes import shown_themes
from engine.sentiment.typed_phrases import Typed, find_typed, typed_phrases
from engine.text.tokens import tokenize

_IN_CORRECTED = "row IN (SELECT unnest($rows::INT[]))"


def run(context: Context) -> None:
    themes = shown_themes(context.edits.get("theme"))
    labels = [(key, theme.label) for key, theme in themes.items()]
    context.write("themes", pd.DataFrame(labels, columns=["theme", "label"], dtype="str"))

    if typed := typed_phrases(context.edits.get("theme"), context.edits.get("lexicon")):
        jobs = {digest(context.method, typed, source.name): (source, typed) for source in context.batches_of("tokens")}
        context.gather(context.fill_batches(find_in_batch, jobs), "typed_phrases")
    else:
        context.write("typed_phrases", find_typed(tokenize([]), np.zeros(0, np.int32), TEXT, []))

    asked = {key: Asked(theme.question, theme.exact) for key, theme in themes.items() if theme.question.strip()}
    answers = saved_answers(context, asked.values())
    answered = [answers[question].assign(theme=key) for key, question in asked.items()]
    context.write("answered", pd.concat([NO_CLAUSES, *answered], ignore_index=True))

    rows = [correction.row for correction in corrections(context)]
    before = context.query(f"FROM ({POINTS_AFTER_WORDS}) WHERE {_IN_CORRECTED}", rows=rows)
    after = pd.DataFrame(corrected_points(context, before), columns=before.columns)
    context.write("corrected_points", after.astype(before.dtypes.to_dict() | {"field": "str", "point": "str"}))
    context.write_query(
        "points",
        f"""
        FROM ({POINTS_AFTER_WORDS}) WHERE NOT {_IN_CORRECTED} UNION ALL FROM corrected_points
        ORDER BY row, field, cue_start, point
        """,
        rows=rows,
    )
    context.write_query("theme_mentions", THEME_MENTIONS, shown=list(themes))


def find_in_batch(folder: Path, source: Path, typed: Sequence[Typed]) -> None:
    parts = ((TEXT, read_batch([source])), (HEADLINE, read_headlines(source)))
    found = [find_typed(batch.tokens, batch.reviews[ROW].to_numpy(), field, typed) for field, batch in parts]
    write_table(folder, "typed_phrases", pd.concat(found))

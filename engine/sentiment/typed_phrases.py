"""Finding the phrases that an analyst typed: the words of themes, and corrected words."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.columns import FIELD, ROW
from engine.sentiment.terms import TermFinder
from engine.sentiment.themes import ThemeEdits, phrases_in, shown_themes
from engine.text.tokens import Tokens


class Typed(NamedTuple):
    phrase: str
    role: Literal["word", "subject", "ignored", "corrected"]
    theme: str = ""
    weight: float = 0.0


def typed_phrases(theme_edits: ThemeEdits, corrections: Mapping[str, float]) -> list[Typed]:
    typed = [Typed(phrase, "corrected", weight=weight) for phrase, weight in corrections.items()]
    for key, theme in shown_themes(theme_edits).items():
        ignored = phrases_in(theme.ignored)
        typed += [Typed(phrase, "ignored", key) for phrase in ignored]
        typed += [Typed(phrase, "word", key) for phrase in phrases_in(theme.words) if phrase not in ignored]
        typed += [Typed(phrase, "subject", key) for phrase in phrases_in(theme.subjects) if phrase not in ignored]
    return typed


def find_typed(tokens: Tokens, rows: NDArray[np.integer], field: str, typed: Sequence[Typed]) -> pd.DataFrame:
    """A line per occurrence: row, field, start and stop (the clause), word_start, word_stop, role, theme, weight.

    The longest phrase wins within one theme's lists, and among the corrections.
    """
    listed = pd.DataFrame(typed, columns=Typed._fields).astype({"role": "str", "theme": "str", "weight": np.float32})
    clause_firsts = np.append(np.flatnonzero(tokens.breaks), len(tokens))
    found = []
    for own in [group for _, group in listed.groupby("theme")] or [listed]:
        codes, phrases = pd.factorize(own["phrase"])
        terms = TermFinder(phrases.tolist()).find(tokens)
        places = {
            ROW: rows[tokens.text_index[terms.first]],
            FIELD: pd.array([field] * len(terms.first), "str"),
            "start": tokens.starts[clause_firsts[tokens.clause_index[terms.first]]],
            "stop": tokens.ends[clause_firsts[tokens.clause_index[terms.stop - 1] + 1] - 1],
            "word_start": terms.start,
            "word_stop": terms.end,
            "phrase": terms.phrase,
        }
        found.append(pd.DataFrame(places).merge(own.assign(phrase=codes)).drop(columns="phrase"))
    return pd.concat(found, ignore_index=True)

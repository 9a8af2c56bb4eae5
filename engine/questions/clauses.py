"""The clauses that answer a question, which are a saved question's mentions."""

import numpy as np
import pandas as pd

from engine.columns import FIELD, ROW
from engine.questions.bit_sets import among
from engine.questions.matching import NO_SENTENCE, answers, places
from engine.questions.whole_words import SPAN_TYPES
from engine.source import Source
from engine.text.tokens import tokenize

_TYPES = SPAN_TYPES | {"word_start": "int32", "word_stop": "int32"}
NO_CLAUSES = pd.DataFrame(columns=[*_TYPES, "theme"]).astype(_TYPES | {"theme": "str"})


def answering_clauses(source: Source, typed: str, *, exact: bool) -> pd.DataFrame:
    """One a review: the clause around the words, `word_start:word_stop`, or else the sentence that means them."""
    found = answers(source, typed, exact=exact)
    found = found.assign(sentence=found["sentence"].mask(found["literal"], NO_SENTENCE))
    spans = places(source, typed, found, exact=exact)
    condition, parameters = among(ROW, spans[ROW], "rows")
    spans = spans.merge(source.query(f"SELECT row, text, headline FROM reviews WHERE {condition}", **parameters))
    tokens = tokenize(spans["text"].where(spans[FIELD] == "text", spans["headline"]).tolist())

    def clause_at(characters: pd.Series) -> np.ndarray:
        ends = (tokens.text_index.astype(np.int64) << 32) + tokens.ends
        token = np.searchsorted(ends, (np.arange(len(spans)) << 32) + characters.to_numpy(), side="right")
        return tokens.clause_index[np.minimum(token, tokens.offsets[1:] - 1)]

    firsts = np.append(np.flatnonzero(tokens.breaks), len(tokens))
    return spans.assign(
        word_start=spans["start"],
        word_stop=spans["stop"],
        start=tokens.starts[firsts[clause_at(spans["start"])]],
        stop=tokens.ends[firsts[clause_at(spans["stop"] - 1) + 1] - 1],
    )[list(_TYPES)].astype(_TYPES)

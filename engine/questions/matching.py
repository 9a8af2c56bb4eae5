"""Which reviews answer a question. It is decided over all reviews, so no filter or scope changes one's verdict."""

import threading
from collections.abc import Hashable

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from engine.columns import FIELD, ROW
from engine.questions.bit_sets import among
from engine.questions.embedding import embed
from engine.questions.meaning import CUT_OFF, best_sentences
from engine.questions.opening import has_index, open_index
from engine.questions.syntax import Alternative, Question, parse
from engine.questions.terms import TELLING, UNDERSTOOD, terms_in
from engine.questions.whole_words import SPAN_TYPES, first_places, holding
from engine.source import Source

NO_SENTENCE = -1
_TYPES = {ROW: "int32", "score": "float32", "literal": "bool", "sentence": "int32"}


def _key(source: Source, typed: str, *, exact: bool = False) -> Hashable:
    return source.root, source.results_key, parse(typed), exact


@cached(LRUCache(64 * 2**20, lambda frame: 16 * len(frame) + 10_000), key=_key, condition=threading.Condition())
def candidates(source: Source, typed: str, *, exact: bool = False) -> pd.DataFrame:
    """The reviews that answer the question, and after them some that come close. Do not change the frame.

    Columns: `row`; `score`, which is CUT_OFF or more for an answer; `literal`, whether it holds the very words; and its
    best `sentence`, or NO_SENTENCE. With `exact`, or in an analysis without an index, only words count, in any order.
    """
    question = parse(typed)
    by_meaning = not exact and has_index(source)
    loose = [each for each in question.alternatives if each.words and by_meaning]
    demands = [
        (each.text, *each.phrases) if each in loose else (*each.words, *each.phrases) for each in question.alternatives
    ]
    held = [_holding_all(source, terms) for terms in demands if len(terms) > 1]
    if single := [terms[0] for terms in demands if len(terms) == 1]:
        held.append(holding(source, single))
    if not demands and question.excluded:
        held.append(source.query("SELECT row FROM reviews WHERE text IS NOT NULL OR headline IS NOT NULL")[ROW])

    literal = pd.concat(held).unique() if held else np.zeros(0, np.int32)
    found = pd.concat(
        [
            *(_by_meaning(source, each) for each in loose),
            pd.DataFrame({ROW: literal, "score": 0.0, "sentence": NO_SENTENCE}),
        ]
    )
    found = found.sort_values("score", ascending=False, kind="stable").drop_duplicates(ROW)
    if question.excluded:
        found = found[~found[ROW].isin(holding(source, question.excluded))]
    found = found.assign(literal=found[ROW].isin(literal))
    by_words_alone = found["literal"] & (found["score"] < CUT_OFF)
    found.loc[by_words_alone, ["score", "sentence"]] = CUT_OFF, NO_SENTENCE
    return found.astype(_TYPES).sort_values(["score", ROW], ascending=False, ignore_index=True)[list(_TYPES)]


def answers(source: Source, typed: str, *, exact: bool = False) -> pd.DataFrame:
    """The `candidates` that count."""
    found = candidates(source, typed, exact=exact)
    return found[found["score"] >= CUT_OFF]


def stand_ins(source: Source, typed: str) -> dict[str, str | None]:
    """For each telling word that the reviews hardly use, the one that was taken for it, or None if none would do."""
    if not has_index(source):
        return {}
    texts, index = [each.text for each in parse(typed).alternatives if each.words], open_index(source)
    return {
        term.word: term.taken_as if term.known >= UNDERSTOOD else None
        for text in texts
        for term in terms_in(index, text, embed([text]).vectors[0])
        if term.known < 1 and term.weight >= TELLING and term.taken_as != term.word
    }


def places(source: Source, typed: str, found: pd.DataFrame, *, exact: bool = False) -> pd.DataFrame:
    """Some `candidates`, each with a `field`, `start` and `stop`: its best sentence, else where it holds a word."""
    spans = [pd.DataFrame(columns=list(SPAN_TYPES)).astype(SPAN_TYPES)]
    if (read := found["sentence"] != NO_SENTENCE).any():
        spans.append(sentence_spans(source, found["sentence"][read]))
    if not read.all() and (terms := terms_of(parse(typed), exact=exact or not has_index(source))):
        spans.append(first_places(source, terms, found[ROW][~read]))
    placed = found.merge(pd.concat(spans).drop_duplicates(ROW), on=ROW, how="left")
    return placed.fillna({FIELD: "text", "start": 0, "stop": 0}).astype(SPAN_TYPES)


def sentence_spans(source: Source, sentences: pd.Series) -> pd.DataFrame:
    condition, parameters = among("sentence", sentences, "sentences")
    return source.query(
        f"SELECT row, field::VARCHAR AS field, start, stop FROM sentences WHERE {condition}", **parameters
    )


def terms_of(question: Question, *, exact: bool = False) -> list[str]:
    """What to mark in an answer."""
    return [
        term
        for each in question.alternatives
        for term in (*(each.words if exact else [each.text]), *each.phrases)
        if term
    ]


def _holding_all(source: Source, terms: tuple[str, ...]) -> pd.Series:
    rows = holding(source, terms[:1])
    for term in terms[1:]:
        rows = rows[rows.isin(holding(source, [term]))] if len(rows) else rows
    return rows


def _by_meaning(source: Source, alternative: Alternative) -> pd.DataFrame:
    found = best_sentences(open_index(source), alternative.text)
    return found[found[ROW].isin(_holding_all(source, alternative.phrases))] if alternative.phrases else found

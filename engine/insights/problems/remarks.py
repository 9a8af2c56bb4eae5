"""Recurring complaints that no point covers: sentences that name the same thing, and are close in meaning."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.insights.problems.shares import FEWEST_REVIEWS
from engine.insights.problems.tallies import VAGUE
from engine.insights.problems.things import covered_by_points, rows_of, singular, things_in
from engine.insights.scope import Scope
from engine.insights.sentiment.points import SURE
from engine.mask import WORD
from engine.reader.vectors import SentenceVectors
from engine.source import Source

CLOSE = 0.63  # the cosine with the sentence at a group's centre
_NEGATIVE = -0.4  # a sentence's sentiment, of 2
_MOST_STARS = 4
_MOST_SENTENCES = 1500


class Remark(NamedTuple):
    name: str  # in the guests' own words
    rows: tuple[int, ...]
    marks: pd.DataFrame  # a sentence of each review, the most typical first


def remarks(source: Source, scope: Scope, limit: int = 3) -> list[Remark]:
    """The commonest first. No sentence is in two."""
    if not source.has("points"):
        return []
    sentences = scope.query(
        source,
        f"""
        SELECT row, field, start, stop, start AS sentence_start, stop AS sentence_stop, sentiment, sentence, language,
            venue_id, substr(text, start + 1, stop - start) AS words
        FROM (FROM sentences WHERE field = 'text' AND sentiment < $negative AND stop - start BETWEEN 15 AND 300)
        JOIN (FROM kept WHERE coalesce(rating, 0) <= $stars) USING (row)
        ANTI JOIN (
            SELECT sentence FROM points SEMI JOIN kept USING (row)
            WHERE confidence >= {SURE} AND point NOT IN {tuple(VAGUE)}
        ) USING (sentence)
        ORDER BY date DESC NULLS LAST, row, start LIMIT $most
        """,
        negative=_NEGATIVE,
        stars=_MOST_STARS,
        most=_MOST_SENTENCES,
    )
    venues = source.query("SELECT venue_id, name, city FROM venues").set_index("venue_id")
    own_names = WORD.findall(" ".join(venues.loc[sentences["venue_id"].unique()].fillna("").to_numpy().flat).lower())
    without = covered_by_points().union(own_names)
    things = things_in(sentences, fewest=FEWEST_REVIEWS, without=without)
    if things and source.has("dish_mentions"):  # the points and the dishes' own figures cover those
        sql = "SELECT DISTINCT dish FROM dish_mentions SEMI JOIN kept USING (row) WHERE role = 'dish'"
        dishes = set(map(singular, scope.query(source, sql)["dish"]))
        things = {name: naming for name, naming in things.items() if singular(name) not in dishes}
    if not things:
        return []
    vectors = SentenceVectors(source.batches_of("reader")).take(sentences["sentence"])
    found, taken = [], pd.Index([], int)
    for name, naming in things.items():
        if len(index := naming.difference(taken)) >= FEWEST_REVIEWS:
            cosines = vectors[index] @ vectors[index].T
            group = index[cosines[(cosines * (cosines >= CLOSE)).sum(axis=1).argmax()] >= CLOSE]
            typical = (-vectors[group] @ vectors[group].mean(axis=0)).argsort(kind="stable")
            marks = sentences.loc[group[typical]].drop_duplicates("row")
            if len(marks) >= FEWEST_REVIEWS and 2 * len(group) > len(index):
                found.append(Remark(name, rows_of(marks), _on_the_name(marks, name)))
                taken = taken.union(group)
    return sorted(found, key=lambda remark: -len(remark.rows))[:limit]


def _on_the_name(marks: pd.DataFrame, name: str) -> pd.DataFrame:
    """The whole sentence stays marked where it spells the name otherwise."""
    pattern = re.compile(rf"\b{re.escape(name.removesuffix('s'))}s?\b", re.IGNORECASE)
    spans = np.array(
        [match.span() if (match := pattern.search(words)) else (0, len(words)) for words in marks["words"]]
    )
    marks = marks.assign(start=marks["start"] + spans[:, 0], stop=marks["start"] + spans[:, 1])
    return marks[["row", "field", "start", "stop", "sentence_start", "sentence_stop", "sentiment"]]

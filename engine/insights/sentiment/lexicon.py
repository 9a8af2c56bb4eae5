"""Statistics of the lexicon: what it learned, and how well it agrees with the stars."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from engine.insights.shrinkage import Z_95
from engine.sentiment.review_scores import LEXICON_SCORES
from engine.source import Source

MIN_EACH_SIDE = 20  # liked and disliked reviews, below which agreement with the stars means little
_LIKED, _DISLIKED = "rating >= 4", "rating <= 2"


def learned_words(source: Source) -> pd.DataFrame:
    """The table `learned_words`, strongest first, with the analyst's `correction` where there is one."""
    words = source.query("SELECT * FROM learned_words ORDER BY abs(so_pmi) DESC, word")
    return words.assign(correction=words["word"].map(source.edits.get("lexicon")).astype(float))


def word_quotes(source: Source, word: str, *, limit: int = 4) -> pd.DataFrame:
    """The newest reviews that use a word: `row`, `start`, `stop`."""
    edge = r"\b" if word.isascii() else ""
    found = source.query(
        """
        SELECT row, text FROM kept WHERE regexp_matches(text, $edge || regexp_escape($word) || $edge, 'i')
        ORDER BY date DESC NULLS LAST, row LIMIT $most
        """,
        edge=edge,
        word=word,
        most=limit,
    )
    pattern = re.compile(edge + re.escape(word) + edge, re.IGNORECASE | re.ASCII)
    pairs = zip(found["row"], found["text"], strict=True)
    marks = [(row, *match.span()) for row, text in pairs for match in pattern.finditer(text)]
    return pd.DataFrame(marks, columns=["row", "start", "stop"])


def example_reviews(source: Source, *, at_odds: bool = False, limit: int = 50) -> pd.DataFrame:
    """`row`, `text`, `rating` and `score` of some reviews, those of a readable length first.

    With `at_odds`, only those whose score contradicts their stars.
    """
    return source.query(
        f"""
        SELECT row, text, rating, score FROM kept JOIN review_sentiment USING (row)
        WHERE text IS NOT NULL AND (NOT $at_odds OR ({_LIKED} AND score < 0) OR ({_DISLIKED} AND score > 0))
        ORDER BY strlen(text) BETWEEN 120 AND 500 DESC, hash(row) LIMIT $most
        """,
        at_odds=at_odds,
        most=limit,
    )


def scores_by_stars(source: Source) -> pd.DataFrame:
    """For each whole number of `stars`: `reviews`, and their mean `score`."""
    return source.query(
        """
        SELECT greatest(round(rating), 1)::INT AS stars, count(*) AS reviews, avg(score) AS score
        FROM kept JOIN review_sentiment USING (row) WHERE rating IS NOT NULL GROUP BY ALL ORDER BY stars
        """
    )


@dataclass(frozen=True)
class Agreement:
    """Balanced accuracy at telling reviews of 4 or 5 stars from those of 1 or 2; a score of 0 counts as liked."""

    liked: int
    disliked: int
    base: float
    extended: float
    margin: float  # of the difference between the two, at 95%
    recall: pd.DataFrame  # `base` and `extended`, for the index "liked" and "disliked"

    @property
    def verdict(self) -> Literal["better", "worse", "same"]:
        gain = self.extended - self.base
        return "better" if gain > self.margin else "worse" if gain < -self.margin else "same"


def agreement_with_stars(source: Source) -> Agreement | None:
    """The base lexicon against the extended one, or None without enough liked and disliked reviews.

    Neither has seen a rating. The margin is that of a paired comparison: both judge the same reviews.
    """
    sides = source.query(
        f"""
        SELECT CASE WHEN liked THEN 'liked' ELSE 'disliked' END AS side, count(*) AS n, avg(base) AS base,
            avg(extended) AS extended, var_samp(extended - base) AS variance
        FROM (
            SELECT {_LIKED} AS liked, ((base_score >= 0) = liked)::INT AS base,
                ((lexicon_score >= 0) = liked)::INT AS extended
            FROM kept JOIN {LEXICON_SCORES} USING (row) WHERE base_score IS NOT NULL AND ({_LIKED} OR {_DISLIKED})
        ) GROUP BY ALL HAVING n >= $enough ORDER BY side DESC
        """,
        enough=MIN_EACH_SIDE,
    ).set_index("side")
    if len(sides) < 2:
        return None
    return Agreement(
        liked=int(sides["n"]["liked"]),
        disliked=int(sides["n"]["disliked"]),
        base=float(sides["base"].mean()),
        extended=float(sides["extended"].mean()),
        margin=float(Z_95 * np.sqrt((sides["variance"] / sides["n"]).sum()) / 2),
        recall=sides[["base", "extended"]],
    )


def accuracy_by_language(source: Source) -> pd.DataFrame:
    """The score's balanced `accuracy`, as in `Agreement`, for each `language` with enough `reviews` on both sides."""
    return source.query(
        f"""
        SELECT language, sum(n)::INT AS reviews, avg(correct) AS accuracy FROM (
            SELECT language, {_LIKED} AS liked, count(*) AS n, avg(((score >= 0) = ({_LIKED}))::INT) AS correct
            FROM kept JOIN review_sentiment USING (row) WHERE {_LIKED} OR {_DISLIKED} GROUP BY ALL HAVING n >= $enough
        ) WHERE language IS NOT NULL GROUP BY language HAVING count(*) = 2 ORDER BY reviews DESC, language
        """,
        enough=MIN_EACH_SIDE,
    )

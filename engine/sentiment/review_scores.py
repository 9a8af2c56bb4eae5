"""A review's score: the reader's, blended with the lexicon's in the languages that have one."""

import numpy as np
import pandas as pd

from engine.sentiment.opinions import SCORE_LIMIT
from engine.text.lang import LISTED_LANGUAGES

LEXICON_SHARE = 1 / 3
_READER_SCALE = 2  # so that one sentence spans -4 to 4
# The lexicon's score, or where there is none the review's `score`, which in an analysis of format 1 is the lexicon's.
LEXICON_SCORES = """(
    SELECT row, base_score, coalesce(lexicon_score, score) AS lexicon_score
    FROM (FROM review_sentiment UNION ALL BY NAME SELECT NULL::FLOAT AS lexicon_score WHERE false)
)"""


def review_scores(reviews: pd.DataFrame) -> pd.DataFrame:
    """`score`, `reader_score`, and the lexicon's `lexicon_score` and `base_score`, which are null in other languages.

    `reviews` has `language`, the number of `sentences` and the `total` of their sentiments, and the columns of
    `SentimentModel.text_scores`. What the analyst's corrected words add counts in full, in any language.
    """
    reader = _READER_SCALE * reviews["total"] / np.sqrt(reviews["sentences"].clip(lower=1))
    reader = reader.clip(-SCORE_LIMIT, SCORE_LIMIT)
    lexicon = reviews[["score", "base_score"]].where(reviews["language"].isin(LISTED_LANGUAGES), axis=0)
    share = LEXICON_SHARE * lexicon["score"].notna()
    score = (1 - share) * (reader + reviews["corrected"].fillna(0)) + share * lexicon["score"].fillna(0)
    return pd.DataFrame(
        {
            "score": score.clip(-SCORE_LIMIT, SCORE_LIMIT),
            "base_score": lexicon["base_score"],
            "lexicon_score": lexicon["score"],
            "reader_score": reader,
        }
    )

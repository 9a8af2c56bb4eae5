"""The sentiment of every clause: from its listed words, else a neighbour's, else what the learned scorer reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.sentiment.clauses import Clauses, split_clauses
from engine.sentiment.implied.scorer import length_scale, shipped_scorer
from engine.sentiment.lexicon import Reading
from engine.sentiment.opinions import SCORE_LIMIT, listed_opinions
from engine.sentiment.settings import SentimentSettings

# The log-odds of a good review at which text counts as a verdict. The lexicon misses more complaints than praise.
_IMPLIED_COMPLAINT, _IMPLIED_PRAISE = -1.0, 1.5
_PLAIN_WORD_ODDS = 2.5  # at which a guess counts as one plain sentiment word; it never counts more


class ScoredClauses(NamedTuple):
    """The arrays have an item per clause."""

    clauses: Clauses
    sentiment: NDArray[np.float64]  # in [-5, 5]; 0 where no opinion applies
    speaker: NDArray[np.int64]  # the clause that passes the verdict


def score_clauses(reading: Reading, settings: SentimentSettings, muted: NDArray[np.bool_]) -> ScoredClauses:
    """`muted` (n_tokens,) marks names, which pass no verdict even if they sound like one ("crispy duck")."""
    clauses, opinions = split_clauses(reading), listed_opinions(reading, settings)
    own = clauses.total(opinions.first, np.where(muted[opinions.first], 0.0, opinions.in_clause))
    speaker = clauses.speakers(own != 0)
    sentiment = own[speaker]
    if settings.implied:
        silent = sentiment == 0
        implied = _implied(reading, clauses, silent, muted | reading.tokens_in(reading.corrected))
        last_of_stretch = np.searchsorted(clauses.stretch, clauses.stretch, side="right") - 1
        sentiment, speaker = sentiment + implied, np.where(implied != 0, last_of_stretch, speaker)
    return ScoredClauses(clauses, np.clip(sentiment, -SCORE_LIMIT, SCORE_LIMIT), speaker)


def _implied(
    reading: Reading, clauses: Clauses, silent: NDArray[np.bool_], muted: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """For the `silent` clauses, the verdict that their stretch implies, or 0 if the evidence is thin."""
    token = np.flatnonzero(silent[clauses.index])
    stretch = clauses.stretch[clauses.index[token]]
    evidence = np.bincount(stretch, shipped_scorer().evidence(reading, token, muted), len(clauses))
    odds = evidence * length_scale(np.bincount(stretch, minlength=len(clauses)))
    verdict = np.clip(odds / _PLAIN_WORD_ODDS, -1, 1) * ((odds <= _IMPLIED_COMPLAINT) | (odds >= _IMPLIED_PRAISE))
    return np.where(silent, verdict[clauses.stretch], 0.0)

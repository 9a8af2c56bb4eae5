"""Learning a corpus' own sentiment words from the company they keep (SO-PMI). No stars are used."""

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray

from engine.sentiment.lexicon import Reading
from engine.sentiment.opinions import listed_opinions
from engine.sentiment.settings import SentimentSettings
from engine.sentiment.word_lists import Role, seeds
from engine.text.counts import count_matrix

# A word is neutral unless its lean to one side is both unlikely by chance and large.
MIN_Z, MIN_RATIO = 2.0, 2.0
COLUMNS = {"word": "str", "so_pmi": "float64", "reviews": "int64"}


def learn_words(reading: Reading, phrases: list[str], settings: SentimentSettings) -> pd.DataFrame:
    """The unlisted words that lean one way, most negative first. `phrases` are those of the reading's lexicon."""
    tokens = reading.tokens
    candidate = np.where(reading.unlisted_content, tokens.ids, -1)
    uses = count_matrix(tokens.text_index, candidate, n_texts=tokens.n_texts, n_terms=len(tokens.vocabulary)).sign()
    reviews = np.asarray(uses.sum(axis=0)).ravel()
    frequent = np.flatnonzero(reviews >= settings.min_count)
    words = pd.DataFrame({"word": [tokens.vocabulary[i] for i in frequent], "reviews": reviews[frequent]})

    by_language = []
    for positive, negative in seeds():
        meetings = (uses[:, frequent].T @ _seed_uses(reading, phrases, positive + negative, settings)).toarray()
        praise, complaint = meetings[:, : len(positive)], meetings[:, len(positive) :]
        score, leans = so_pmi(praise, complaint)
        by_language.append(words.assign(so_pmi=score)[leans])
    learned = pd.concat(by_language).sort_values(["so_pmi", "word"]).drop_duplicates("word", keep=False)
    return learned[list(COLUMNS)].astype(COLUMNS).reset_index(drop=True)


def so_pmi(
    praise: NDArray[np.integer], complaint: NDArray[np.integer]
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each word's SO-PMI, and whether it is far enough from neutral, given (n_words, n_seeds) counts of reviews.

    SO-PMI(w) = sum PMI(w, p) - sum PMI(w, n). One is added to the seen and to the expected count of a pair, so a
    rare seed that a word never met says nothing, where plain PMI would be minus infinity.
    """
    if not praise.any() or not complaint.any():
        return np.zeros(len(praise)), np.zeros(len(praise), bool)
    meetings = praise.sum(axis=1) + complaint.sum(axis=1)

    def pmi(seen: NDArray[np.integer]) -> NDArray[np.float64]:
        return np.log2((seen + 1) / (np.outer(meetings, seen.sum(axis=0)) / meetings.sum() + 1))

    score = pmi(praise).sum(axis=1) - pmi(complaint).sum(axis=1)
    share = praise.sum() / meetings.sum()
    z = (praise.sum(axis=1) - meetings * share) / np.sqrt(np.maximum(meetings, 1) * share * (1 - share))
    pooled = (pmi(praise.sum(axis=1, keepdims=True)) - pmi(complaint.sum(axis=1, keepdims=True))).ravel()
    side = np.sign(score)
    return score, (z * side > MIN_Z) & (pooled * side > np.log2(MIN_RATIO))


def _seed_uses(
    reading: Reading, phrases: list[str], seed_words: list[str], settings: SentimentSettings
) -> scipy.sparse.csr_matrix:
    """(n_texts, n_seeds): which reviews use each seed, other than negated or wished for."""
    opinions = listed_opinions(reading, settings)
    seed = pd.Index(seed_words).get_indexer(phrases)[reading.terms.phrase[reading.role == Role.OPINION]]
    text_index = reading.tokens.text_index[opinions.first]
    meant = np.where(opinions.negation == 1, seed, -1)
    return count_matrix(text_index, meant, n_texts=reading.tokens.n_texts, n_terms=len(seed_words)).sign()

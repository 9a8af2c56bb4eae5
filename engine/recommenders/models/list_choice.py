"""Choosing a list model's settings by the lists that it makes for a validation part."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from engine.recommenders.adaptation import climb
from engine.recommenders.lists import blocks, top_columns
from engine.recommenders.models.from_history import FromHistory
from engine.recommenders.protocol import NO_OPINION
from engine.recommenders.settings import Kind
from engine.recommenders.validation import Validation
from engine.recommenders.visits import LIKED

FEWEST_GUESTS, MOST_GUESTS = 100, 2_000
DEPTH = 20
"""Lists this long are judged: ten places hold too few hits to tell close settings apart."""


def best_for_lists(
    options: Kind, validation: Validation, fit: Callable[[sparse.csr_array, Kind], FromHistory], *, budget: int
) -> Kind:
    """The settings with the highest nDCG, of at most `budget` calls of `fit` on the known visits."""
    known, asked = validation.known.visited(), validation.asked
    liked = asked.take(~(asked.ratings < LIKED)).visited() > known
    guests = np.flatnonzero((np.diff(known.indptr) > 0) & (liked.sum(axis=1) > 0))
    if len(guests) < FEWEST_GUESTS:
        return options
    guests = np.random.default_rng(validation.seed).permutation(guests)[:MOST_GUESTS]
    discounts = 1 / np.log2(np.arange(min(DEPTH, known.shape[1])) + 2)

    def ndcg(model: FromHistory, users: np.ndarray) -> np.ndarray:
        scores, wanted = model.score(users), liked[users].toarray()
        scores[known[users].nonzero()] = NO_OPINION
        venues, best = top_columns(scores, len(discounts))
        hits = np.take_along_axis(wanted, venues, axis=1) & (best != NO_OPINION)
        return hits @ discounts / discounts.cumsum()[np.minimum(wanted.sum(axis=1), len(discounts)) - 1]

    def loss(tried: Kind) -> np.ndarray:
        model = fit(known, tried)
        return -np.concatenate([ndcg(model, guests[block]) for block in blocks(len(guests), known.shape[1])])

    return climb(options, loss, budget=budget)

"""How far each word keeps the company of dishes, in one corpus. Unlike the recogniser, this sees every occurrence."""

import numpy as np
from numpy.typing import NDArray

from engine.food.matching import Mentions
from engine.text.tokens import Tokens

REACH = 3  # tokens on each side
NEUTRAL = 0.65  # what a corpus without dishes says of every word
_HALF_TRUSTED = 300  # mentions
_SMOOTHING = 2


def dish_company(tokens: Tokens, found: Mentions) -> NDArray[np.float64]:
    """For each word of the vocabulary, the mean naive Bayes evidence of its neighbours: 1 for an average dish.

    A neighbour's evidence is the log of how much more often than chance it stands at that distance from a dish.
    """
    if not len(found.first):
        return np.full(len(tokens.vocabulary), NEUTRAL)
    size = len(tokens.vocabulary)
    counts = np.bincount(tokens.ids, minlength=size)
    expected = counts * len(found.first) / len(tokens)
    evidence, typical = np.zeros(len(tokens)), 0.0
    for distance in (*range(-REACH, 0), *range(1, REACH + 1)):
        neighbour = np.roll(tokens.ids, -distance)
        beside_dish = neighbour[found.first if distance < 0 else found.stop - 1]
        lift = np.log((np.bincount(beside_dish, minlength=size) + _SMOOTHING) / (expected + _SMOOTHING))
        evidence += lift[neighbour]
        typical += lift[beside_dish].mean()
    company = np.bincount(tokens.ids, evidence, size) / np.maximum(counts, 1) / max(typical, 1)
    trust = len(found.first) / (len(found.first) + _HALF_TRUSTED)
    return trust * company.clip(-0.5, 1.5) + (1 - trust) * NEUTRAL

"""Whether the personas mean anything. Clustering returns groups whatever it is given."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import bdtrc

from engine.recommenders.personas.model import Personas
from engine.recommenders.personas.settings import PersonaSettings

FOLDS = 3
ENOUGH_TRIED = 1_000
"""Once this many guests have been held out, the other folds are not run."""


class Trial(NamedTuple):
    """Of all `guests`, `regulars` reviewed two venues or more, and `tried` of those were held out.

    The venues of each were cut into two random halves, and each half was placed by personas that were found without
    that guest. `agreement` is the share whose halves got the same persona, and `chance` that for halves of two guests.
    """

    guests: int
    regulars: int
    tried: int
    agreement: float
    chance: float

    @property
    def kappa(self) -> float:
        """Cohen's: 0 for chance, and 1 if the halves always agree."""
        return (self.agreement - self.chance) / (1 - self.chance) if self.chance < 1 else 0.0

    @property
    def p(self) -> float:
        """Of this much agreement or more, by chance."""
        return float(bdtrc(round(self.agreement * self.tried) - 1, self.tried, self.chance))


def held_out_trial(documents: sparse.csr_array, options: PersonaSettings, *, seed: int) -> Trial:
    random, lengths = np.random.default_rng(seed), np.diff(documents.indptr)
    regulars = random.permutation(np.flatnonzero(lengths > 1))
    tried, agreed, expected = 0, 0, 0.0
    for fold in np.array_split(regulars, FOLDS):
        personas = Personas.learn(documents[np.setdiff1d(regulars, fold)], options, seed=seed)
        one, other = (personas.place(half)[1] for half in _halves(documents[fold[: 10 * ENOUGH_TRIED]], random))
        expected += float(np.bincount(one, minlength=len(personas))[other].sum()) / len(one)
        tried, agreed = tried + len(one), agreed + int((one == other).sum())
        if tried >= ENOUGH_TRIED:
            break
    return Trial(int((lengths > 0).sum()), len(regulars), tried, agreed / tried, expected / tried)


def _halves(documents: sparse.csr_array, random: np.random.Generator) -> list[sparse.csr_array]:
    entries = documents.tocoo()
    shuffled = np.lexsort((random.random(entries.nnz), entries.row))
    return [
        sparse.csr_array((entries.data[half], (entries.row[half], entries.col[half])), shape=documents.shape)
        for half in (shuffled[::2], shuffled[1::2])
    ]

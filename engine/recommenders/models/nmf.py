"""Non-negative matrix factorisation of the stars, without biases."""

from typing import Self

import numpy as np

from engine.recommenders.models.factors import Factors, SurpriseData
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import Visits


class Nmf(Factors):
    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        from surprise import NMF

        data = SurpriseData(visits.rated(), seed=seed)
        # Both sides are updated at once, so a start on the wrong scale swings about the answer for many epochs.
        typical = np.sqrt(data.trainset.global_mean / settings.nmf.factors)
        fitted = NMF(
            n_factors=settings.nmf.factors,
            n_epochs=settings.nmf.epochs,
            reg_pu=settings.nmf.regularisation,
            reg_qi=settings.nmf.regularisation,
            init_low=0.9 * typical,
            init_high=1.1 * typical,
            random_state=seed,
        ).fit(data.trainset)
        return cls(**data.state(fitted, biased=False))


ENTRY = Entry(
    Nmf,
    title="NMF",
    summary="Stars as a sum of non-negative tastes, without biases.",
    search_space={"factors": [2, 20, 50], "epochs": [2, 10, 50], "regularisation": [0.01, 0.05, 0.2]},
)

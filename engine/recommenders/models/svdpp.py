"""SVD++: SVD in which the venues that a guest chose also say something about their taste."""

from typing import Self

import numpy as np

from engine.recommenders.models.factors import STARTING_SPREAD, Factors, SurpriseData
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import Visits

MAX_HISTORY = 200
"""A guest costs the square of their ratings, and one id can stand for thousands ("A customer")."""


class SvdPlusPlus(Factors):
    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        from surprise import SVDpp

        visits = visits.rated()
        data = SurpriseData(visits.take(visits.among_latest(MAX_HISTORY)), seed=seed)
        fitted = SVDpp(
            n_factors=settings.svdpp.factors,
            n_epochs=settings.svdpp.epochs,
            lr_all=settings.svdpp.learning_rate,
            reg_all=settings.svdpp.regularisation,
            init_std_dev=STARTING_SPREAD,
            random_state=seed,
            cache_ratings=True,
        ).fit(data.trainset)
        # Add each guest's term |N(u)|^-1/2 * sum(y_j) to p_u once, and the model scores like plain SVD.
        model, history = cls(**data.state(fitted)), np.bincount(data.users)[data.users, None]
        np.add.at(model.guest_factors, data.visits.users, (fitted.yj[data.venues] / np.sqrt(history)).astype("f4"))
        return model


ENTRY = Entry(
    SvdPlusPlus,
    title="SVD++",
    summary="SVD that also learns from which venues a guest chose.",
    search_space={
        "factors": [2, 8, 20],
        "learning_rate": [0.003, 0.008, 0.02],
        "regularisation": [0.01, 0.05, 0.2, 0.5],
    },
)

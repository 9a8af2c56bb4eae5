"""SVD++: SVD in which the venues that a guest chose also say something about their taste."""

from typing import ClassVar, Self

import numpy as np

from engine.recommenders.models.factors import STARTING_SPREAD, Factors, FactorSettings, SurpriseData
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import Visits

MAX_HISTORY = 200
"""A guest costs the square of their ratings, and one id can stand for thousands ("A customer")."""


class SvdppSettings(FactorSettings, frozen=True):
    key: ClassVar[str] = "svdpp"


class SvdPlusPlus(Factors):
    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        from surprise import SVDpp

        visits = visits.rated()
        data = SurpriseData(visits.take(visits.among_latest(MAX_HISTORY)), seed=seed)
        fitted = SVDpp(
            n_factors=settings.of(SvdppSettings).factors,
            n_epochs=settings.of(SvdppSettings).epochs,
            lr_all=settings.of(SvdppSettings).learning_rate,
            reg_all=settings.of(SvdppSettings).regularisation,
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
    settings=SvdppSettings,
    title="SVD++",
    summary="SVD that also learns from which venues a guest chose.",
    search_space={
        "factors": [2, 8, 20],
        "learning_rate": [0.003, 0.008, 0.02],
        "regularisation": [0.01, 0.05, 0.2, 0.5],
    },
)

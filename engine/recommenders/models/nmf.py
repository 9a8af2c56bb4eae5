"""Non-negative matrix factorisation of the stars, without biases."""

from typing import ClassVar, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from engine.recommenders.models.factors import Factors, SurpriseData
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.visits import Visits


class NmfSettings(Section, frozen=True):
    key: ClassVar[str] = "nmf"

    factors: PositiveInt = 20
    epochs: PositiveInt = 10
    regularisation: PositiveFloat = 0.05


class Nmf(Factors):
    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        from surprise import NMF

        data = SurpriseData(visits.rated(), seed=seed)
        # Both sides are updated at once, so a start on the wrong scale swings about the answer for many epochs.
        typical = np.sqrt(data.trainset.global_mean / settings.of(NmfSettings).factors)
        fitted = NMF(
            n_factors=settings.of(NmfSettings).factors,
            n_epochs=settings.of(NmfSettings).epochs,
            reg_pu=settings.of(NmfSettings).regularisation,
            reg_qi=settings.of(NmfSettings).regularisation,
            init_low=0.9 * typical,
            init_high=1.1 * typical,
            random_state=seed,
        ).fit(data.trainset)
        return cls(**data.state(fitted, biased=False))


ENTRY = Entry(
    Nmf,
    settings=NmfSettings,
    title="NMF",
    summary="Stars as a sum of non-negative tastes, without biases.",
    search_space={"factors": [2, 20, 50], "epochs": [2, 10, 50], "regularisation": [0.01, 0.05, 0.2]},
)

"""Matrix factorisation with biases (Funk's SVD)."""

from typing import ClassVar, Self

from engine.recommenders.models.factors import STARTING_SPREAD, Factors, FactorSettings, SurpriseData
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import Visits


class SvdSettings(FactorSettings, frozen=True):
    key: ClassVar[str] = "svd"


class Svd(Factors):
    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        from surprise import SVD

        data = SurpriseData(visits.rated(), seed=seed)
        fitted = SVD(
            n_factors=settings.of(SvdSettings).factors,
            n_epochs=settings.of(SvdSettings).epochs,
            lr_all=settings.of(SvdSettings).learning_rate,
            reg_all=settings.of(SvdSettings).regularisation,
            init_std_dev=STARTING_SPREAD,
            random_state=seed,
        ).fit(data.trainset)
        return cls(**data.state(fitted))


ENTRY = Entry(
    Svd,
    settings=SvdSettings,
    title="SVD",
    summary="The bias model, plus hidden tastes learned from the stars.",
    search_space={
        "factors": [2, 20, 100],
        "learning_rate": [0.003, 0.008, 0.02],
        "regularisation": [0.005, 0.05, 0.2, 0.5],
    },
)

"""Matrix factorisation with biases (Funk's SVD)."""

from typing import Self

from engine.recommenders.models.factors import STARTING_SPREAD, Factors, SurpriseData
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import Visits


class Svd(Factors):
    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        from surprise import SVD

        data = SurpriseData(visits.rated(), seed=seed)
        fitted = SVD(
            n_factors=settings.svd.factors,
            n_epochs=settings.svd.epochs,
            lr_all=settings.svd.learning_rate,
            reg_all=settings.svd.regularisation,
            init_std_dev=STARTING_SPREAD,
            random_state=seed,
        ).fit(data.trainset)
        return cls(**data.state(fitted))


ENTRY = Entry(
    Svd,
    title="SVD",
    summary="The bias model, plus hidden tastes learned from the stars.",
    search_space={
        "factors": [2, 20, 100],
        "learning_rate": [0.003, 0.008, 0.02],
        "regularisation": [0.005, 0.05, 0.2, 0.5],
    },
)

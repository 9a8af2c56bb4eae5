"""Matrix factorisation with biases (Funk's SVD)."""

from typing import Self

from engine.recommenders.models.factors import STARTING_SPREAD, Factors, SurpriseData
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

"""Neural collaborative filtering: a network over a guest's and a venue's embeddings."""

from typing import Self

from engine.recommenders.models.neural.forecaster import NeuralForecaster
from engine.recommenders.models.neural.job import Job
from engine.recommenders.models.neural.worker import train_apart
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import Visits


class Ncf(NeuralForecaster):
    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        visits = visits.rated()
        job = Job.of(visits, settings.ncf, seed=seed)
        return cls(visits.memo.get("ncf", (settings.ncf, seed), lambda: train_apart([job])[0]), visits.scale)

"""Neural collaborative filtering: a network over a guest's and a venue's embeddings."""

from typing import Self

from engine.recommenders.models.neural.forecaster import NeuralForecaster
from engine.recommenders.models.neural.job import Job
from engine.recommenders.models.neural.worker import train_apart
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import Visits


class Ncf(NeuralForecaster):
    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        visits = visits.rated()
        job = Job.of(visits, settings.ncf, seed=seed)
        return cls(visits.memo.get("ncf", (settings.ncf, seed), lambda: train_apart([job])[0]), visits.scale)


ENTRY = Entry(
    Ncf,
    title="NCF",
    summary="A neural network over hidden tastes, learned from the stars.",
    search_space={
        "embedding": [4, 16, 64],
        "hidden": [8, 32, 256],
        "learning_rate": [0.001, 0.003, 0.01],
        "weight_decay": [1e-05, 0.0003, 0.003],
    },
)

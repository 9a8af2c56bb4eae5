"""Neural collaborative filtering: a network over a guest's and a venue's embeddings."""

from typing import ClassVar, Self

from engine.recommenders.models.neural.forecaster import NeuralForecaster
from engine.recommenders.models.neural.job import Job, NetworkSettings
from engine.recommenders.models.neural.worker import train_apart
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import Visits


class NcfSettings(NetworkSettings, frozen=True):
    key: ClassVar[str] = "ncf"


class Ncf(NeuralForecaster):
    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        visits = visits.rated()
        job = Job.of(visits, settings.of(NcfSettings), seed=seed)
        return cls(
            visits.memo.get("ncf", (settings.of(NcfSettings), seed), lambda: train_apart([job])[0]), visits.scale
        )


ENTRY = Entry(
    Ncf,
    settings=NcfSettings,
    title="NCF",
    summary="A neural network over hidden tastes, learned from the stars.",
    search_space={
        "embedding": [4, 16, 64],
        "hidden": [8, 32, 256],
        "learning_rate": [0.001, 0.003, 0.01],
        "weight_decay": [1e-05, 0.0003, 0.003],
    },
)

"""Neural collaborative filtering: a network over a guest's and a venue's embeddings."""

from typing import ClassVar

from engine.recommenders.models.neural.forecaster import NetworkSettings, NeuralForecaster
from engine.recommenders.protocol import Entry


class NcfSettings(NetworkSettings, frozen=True):
    key: ClassVar[str] = "ncf"


class Ncf(NeuralForecaster):
    section = NcfSettings


ENTRY = Entry(
    Ncf,
    settings=NcfSettings,
    parts=NcfSettings.parts,
    title="NCF",
    summary="A neural network over hidden tastes, learned from the stars.",
    search_space={
        "embedding": [4, 16, 64],
        "hidden": [8, 32, 256],
        "learning_rate": [0.001, 0.003, 0.01],
        "weight_decay": [1e-05, 0.0003, 0.003],
    },
)

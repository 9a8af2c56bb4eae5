"""The ranking network of “Real-Time Movie Recommendation”, with an embedding for each guest. DL-P is its twin."""

from typing import ClassVar, Self

from pydantic import PositiveFloat, PositiveInt

from engine.recommenders.models.neural.forecaster import NeuralForecaster
from engine.recommenders.models.neural.job import NetworkSettings
from engine.recommenders.personas.fields import ProfileFields, one_hot, train_on_fields, venue_fields
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import Visits


class DlSettings(NetworkSettings, frozen=True):
    key: ClassVar[str] = "dl"

    epochs: PositiveInt = 50
    learning_rate: PositiveFloat = 0.02
    halve_every: PositiveInt | None = 2


class Dl(NeuralForecaster):
    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        fields, rated = ProfileFields.of(visits.venue_facts), visits.rated()
        profiles = one_hot(fields.values(visits.visited()), fields.sizes)
        return cls(
            train_on_fields(rated, profiles, venue_fields(visits), settings.of(DlSettings), seed=seed), rated.scale
        )


ENTRY = Entry(
    Dl,
    settings=DlSettings,
    title="DL",
    summary="A network over the guest, their usual cuisine and price, and the venue's tags and age.",
    search_space={
        "embedding": [4, 16, 64],
        "hidden": [8, 32, 128],
        "learning_rate": [0.003, 0.01, 0.03],
        "weight_decay": [1e-05, 0.0003, 0.003],
    },
)

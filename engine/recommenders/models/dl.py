"""The ranking network of “Real-Time Movie Recommendation”, with an embedding for each guest. DL-P is its twin."""

from typing import ClassVar

from pydantic import PositiveInt

from engine.recommenders.models.neural.forecaster import Examples, NetworkSettings, NeuralForecaster
from engine.recommenders.personas.fields import ProfileFields, one_hot, venue_fields, with_fields
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import Visits


class DlSettings(NetworkSettings, frozen=True):
    key: ClassVar[str] = "dl"

    epochs: PositiveInt = 50
    halve_every: PositiveInt | None = 4

    def examples(self, visits: Visits, settings: ModelSettings, *, seed: int) -> Examples:
        fields = ProfileFields.of(visits.venue_facts)
        profiles = one_hot(fields.values(visits.visited()), fields.sizes)
        return with_fields(visits.rated(), profiles, venue_fields(visits), seed=seed)


class Dl(NeuralForecaster):
    section = DlSettings


ENTRY = Entry(
    Dl,
    settings=DlSettings,
    parts=DlSettings.parts,
    title="DL",
    summary="A network over the guest, their usual cuisine and price, and the venue's tags and age.",
    search_space={
        "embedding": [4, 16, 64],
        "hidden": [8, 32, 128],
        "learning_rate": [0.003, 0.01, 0.03],
        "weight_decay": [1e-05, 0.0003, 0.003],
    },
)

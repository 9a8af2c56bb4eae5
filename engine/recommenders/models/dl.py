"""The persona paper's ranking network, with an embedding for each guest: the twin that DL-P is measured against."""

from typing import Self

from engine.recommenders.models.neural.forecaster import NeuralForecaster
from engine.recommenders.personas.fields import ProfileFields, one_hot, train_on_fields, venue_fields
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import Visits


class Dl(NeuralForecaster):
    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        fields, rated = ProfileFields.of(visits.venue_facts), visits.rated()
        profiles = one_hot(fields.values(visits.visited()), fields.sizes)
        return cls(train_on_fields(rated, profiles, venue_fields(visits), settings.dl, seed=seed), rated.scale)

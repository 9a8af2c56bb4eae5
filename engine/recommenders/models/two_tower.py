"""The two-tower network: a guest's id and topics on one side; a venue's id, dishes, price and cuisine on the other."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd

from engine.columns import CUISINE
from engine.recommenders.features.out_of_fold import out_of_fold_features
from engine.recommenders.features.profiles import PARTS, Profiles
from engine.recommenders.models.neural.forecaster import Examples, NetworkSettings, NeuralForecaster
from engine.recommenders.models.neural.job import Facts
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import Visits

CUISINES = 20
FACT_SPREAD = 0.1
"""Facts are scaled to this, so that they do not drown the embeddings, which start small."""


class TwoTowerSettings(NetworkSettings, frozen=True):
    key: ClassVar[str] = "two_tower"
    parts: ClassVar = PARTS

    def examples(self, visits: Visits, settings: ModelSettings, *, seed: int) -> Examples:
        visits = visits.rated()
        features = out_of_fold_features(visits, settings, seed=seed).sort_index()
        profiles = Profiles.fit(visits, settings, seed=seed)
        seen = replace(visits, signals={}, tastes=None).take(np.isin(np.arange(len(visits)), features.index))
        guest_facts = _facts(features, profiles.guests.filter(regex="^guest:topic:"))
        venue_facts = _facts(features, profiles.venues.filter(regex="^venue:(dish:|fact:price)"))
        cuisines = _cuisines(visits)
        venue_facts = Facts(
            np.hstack([venue_facts.of_visits, cuisines[seen.venues]]), np.hstack([venue_facts.of_all, cuisines])
        )
        return Examples(seen, guest_facts, venue_facts)


class TwoTower(NeuralForecaster):
    section = TwoTowerSettings


def _facts(features: pd.DataFrame, profiles: pd.DataFrame) -> Facts:
    seen = features[profiles.columns]
    centres, scales = seen.mean(), FACT_SPREAD / seen.std().clip(lower=1e-3)
    return Facts(*(((frame - centres) * scales).fillna(0).to_numpy(np.float32) for frame in (seen, profiles)))


def _cuisines(visits: Visits) -> np.ndarray:
    """(n_venues + 1, k): a column for each of the commonest cuisines."""
    cuisines = pd.Series([*visits.venue_facts[CUISINE], None], dtype="str")
    common = cuisines.where(cuisines.isin(cuisines.value_counts().index[:CUISINES]))
    return FACT_SPREAD * pd.get_dummies(common).to_numpy(np.float32)


ENTRY = Entry(
    TwoTower,
    settings=TwoTowerSettings,
    parts=TwoTowerSettings.parts,
    title="Two-tower",
    summary="NCF that also sees topics, dishes, price and cuisine.",
    search_space={
        "embedding": [4, 16, 64],
        "hidden": [8, 32, 128],
        "learning_rate": [0.001, 0.003, 0.01],
        "weight_decay": [1e-05, 0.0003, 0.003],
    },
)

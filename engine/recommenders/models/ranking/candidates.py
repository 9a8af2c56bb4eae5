"""A guest's candidates, from the collaborative models and the neighbourhood, each with its features."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from engine.recommenders.lists import top_columns
from engine.recommenders.models.als import Als
from engine.recommenders.models.bias import Bias
from engine.recommenders.models.from_history import pattern
from engine.recommenders.models.item_knn import ItemKnn
from engine.recommenders.models.ranking.affinities import Affinities
from engine.recommenders.models.ranking.habits import Habits
from engine.recommenders.models.ranking.kinds import Kinds
from engine.recommenders.models.ranking.neighbourhood import Neighbourhood
from engine.recommenders.models.ranking.regulars import Regulars
from engine.recommenders.settings import ModelSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import LIKED, UNKNOWN, Visits

BLEND = {"als": 1.0, "item_knn": 0.4, "next_door": 0.8, "popular": 0.1, "by_stars": 2.0}
"""What each source's score, scaled to the guest's best, counts for in choosing the candidates."""
FIRST_GUESS = "blend"
FACTS = ["price_level", "branches", "popularity", "forecast"]
TYPICAL_LOG_KM, TYPICAL_LOG_VISITS = 2.0, 2.0
"""Products of features are taken about these, so that they add to the plain features and do not repeat them."""


class Candidates(NamedTuple):
    """`venues` is (n_guests, n_candidates) and `values` (n_guests, n_candidates, n_features).

    `offered` is False where a guest had too few venues left to fill their row.
    """

    venues: np.ndarray
    offered: np.ndarray
    names: list[str]
    values: np.ndarray


@dataclass(frozen=True)
class CandidateGenerator(Stored):
    """A generator of stored format 1 or 2 has no `kinds`. Only a file with long histories has `regulars`."""

    als: Als
    item_knn: ItemKnn
    neighbourhood: Neighbourhood
    habits: Habits
    affinities: Affinities
    kinds: Kinds | None
    regulars: Regulars | None

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, regulars: bool, seed: int) -> Self:
        stars, neighbourhood = np.full(visits.n_venues, LIKED), Neighbourhood.fit(visits)
        if len(visits.rated()):
            stars = Bias.fit(visits, settings, seed=seed).score(np.array([UNKNOWN]))[0]
        habits = Habits.fit(visits, stars, neighbourhood.reach(visits))
        return cls(
            Als.fit(visits, settings, seed=seed),
            ItemKnn.fit(visits, settings, seed=seed),
            neighbourhood,
            habits,
            Affinities.fit(visits),
            Kinds.fit(visits, habits.traits[FACTS].to_numpy(), neighbourhood.next_door),
            Regulars.fit(visits, stars) if regulars else None,
        )

    def candidates(self, users: np.ndarray, histories: sparse.csr_array, allowed: np.ndarray, count: int) -> Candidates:
        """`histories` (n_guests, n_venues) holds stars, at least one for each guest. `allowed` is (n_venues,)."""
        visited = pattern(histories)
        open_to = (visited.toarray() == 0) & allowed
        sources = {
            "als": self.als.score_histories(users, histories),
            "item_knn": self.item_knn.score_histories(users, histories),
            "next_door": (visited @ self.neighbourhood.next_door).toarray(),
            "popular": self.neighbourhood.pull,
        }
        if self.regulars:
            sources["by_stars"] = liking = self.regulars.scores(histories)
        blend = np.zeros(histories.shape, np.float32)
        for name, scores in sources.items():
            sources[name] = scores = np.maximum(scores, 0) * open_to
            blend += scores * (BLEND[name] / np.maximum(scores.max(axis=1, keepdims=True), 1e-9))
        venues, blended = top_columns(blend, min(count, blend.shape[1]))

        als, item_knn = (np.take_along_axis(sources[name], venues, axis=1) for name in ("als", "item_knn"))
        features = {
            FIRST_GUESS: np.log(blended + 0.02),
            "als": np.log(als + 0.02),
            "item_knn": np.log(item_knn / np.diff(histories.indptr)[:, None] + 0.003),
            **self.neighbourhood.features(histories, venues),
            **self.habits.features(histories, venues),
            **self.affinities.features(users, venues),
        }
        km, known = features["km_usual"] - TYPICAL_LOG_KM, features["visits"] - TYPICAL_LOG_VISITS
        features |= {
            "km_squared": km**2,
            "km_by_visits": km * known,
            "km_by_popularity": km * features["popularity"],
            "km_by_branches": km * features["branches"],
            "als_by_visits": features["als"] * known,
        }
        if self.kinds:
            features |= self.kinds.features(histories, venues)
            features |= {f"km_by_{trait}": km * features[trait] for trait in ("reach", "draw")}
        if self.regulars:
            features |= self.regulars.features(histories, venues, self.als.venue_factors)
            features["by_stars"] = np.take_along_axis(liking, venues, axis=1)
        values = np.stack(list(features.values()), axis=-1, dtype=np.float32)
        return Candidates(venues, np.take_along_axis(open_to, venues, axis=1), list(features), values)

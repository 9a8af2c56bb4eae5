"""The XGBoost hybrid: stars forecast from the guest's and the venue's other reviews."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import PositiveInt

from engine.recommenders.adaptation import adapted
from engine.recommenders.features.embeddings import embedding_features, held_out_embeddings
from engine.recommenders.features.keys import Feature, FeatureGroup
from engine.recommenders.features.out_of_fold import FoldSettings, draw_folds, out_of_fold_features
from engine.recommenders.features.profiles import Profiles
from engine.recommenders.features.stars import GUEST_BIAS, VENUE_BIAS
from engine.recommenders.models.bias import BiasSettings
from engine.recommenders.models.boosted import Boosted, TreeSettings, grow_trees
from engine.recommenders.models.linear import LinearStart
from engine.recommenders.models.ncf import Ncf, NcfSettings
from engine.recommenders.models.neural.job import Weights
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import UNKNOWN, Visits

PAIRS_AT_ONCE = 50_000
WIDE_PROFILES = [f"{side}:{kind}" for side in ("guest", "venue") for kind in ("topic", "theme", "dish", "trait")]
WIDE_PROFILE_CHANCE = 0.25
"""These make up most of the columns and each says little, so at full weight chance splits on them fill the trees."""


class HybridSettings(TreeSettings, FoldSettings, frozen=True):
    groups: tuple[FeatureGroup, ...] = ("ratings", "direct", "personality", "dishes", "topics", "themes")
    """Adding "embeddings" gives the Personality Proxies paper's hybrid in full, but trains NCF for each fold."""
    shortlist: PositiveInt = 50
    """Venues that the hybrid orders for a list: those with the best forecast for an unknown guest."""


@dataclass(frozen=True)
class Hybrid(Boosted):
    """`for_anyone` (n_venues,) is each venue's forecast for an unknown guest; the best `shortlist` of them make lists.

    `network` is NCF, if its embeddings are among the features.
    """

    needs_ratings: ClassVar[bool] = True

    profiles: Profiles
    network: Weights | None
    scale: np.ndarray
    for_anyone: np.ndarray
    shortlist: int

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        settings = adapted(visits, settings, BiasSettings, seed=seed)
        depends_on = settings.of(HybridSettings), settings.of(BiasSettings), settings.of(NcfSettings), seed
        return visits.memo.get("hybrid", depends_on, lambda: cls._fit(visits.rated(), settings, seed))

    @classmethod
    def _fit(cls, visits: Visits, settings: ModelSettings, seed: int) -> Self:
        features, network = training_features(visits, settings, seed=seed)
        learned = regress(features, visits.ratings[features.index], settings.of(HybridSettings), seed=seed)
        model = cls(
            *(learned.columns, learned.start, learned.trees),
            profiles=Profiles.fit(visits, settings),
            network=network,
            scale=visits.scale,
            for_anyone=np.zeros(visits.n_venues),
            shortlist=settings.of(HybridSettings).shortlist,
        )
        return replace(model, for_anyone=model.of_venues())

    def features(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs, n_columns), float32."""
        return pair_features(self.profiles, self.network, users, venues)[self.columns].to_numpy(np.float32)

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self._unclipped(users, venues), *self.scale)

    def of_venues(self) -> np.ndarray:
        """(n_venues,): the forecast for an unknown guest, from the profiles that the model now holds."""
        venues = np.arange(len(self.for_anyone))
        return self._unclipped(np.full(len(venues), UNKNOWN), venues)

    def score(self, users: np.ndarray) -> np.ndarray:
        return self.score_among(users, np.ones(len(self.for_anyone), bool))

    def score_among(self, users: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        order = np.argsort(-self.for_anyone, kind="stable")
        venues = order[allowed[order]][: self.shortlist]
        scores = np.full((len(users), len(order)), NO_OPINION)
        stars = self._unclipped(users.repeat(len(venues)), np.tile(venues, len(users)))
        scores[:, venues] = stars.reshape(len(users), len(venues))
        return scores

    def _unclipped(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        stars = np.empty(len(users))
        for first in range(0, len(users), PAIRS_AT_ONCE):
            block = slice(first, first + PAIRS_AT_ONCE)
            stars[block] = self.output(self.features(users[block], venues[block]))
        return stars


def pair_features(profiles: Profiles, network: Weights | None, users: np.ndarray, venues: np.ndarray) -> pd.DataFrame:
    features = profiles.features(users, venues)
    return features if network is None else features.join(embedding_features(network, users, venues))


def training_features(visits: Visits, settings: ModelSettings, *, seed: int) -> tuple[pd.DataFrame, Weights | None]:
    """Out-of-fold features of rated visits, indexed by position, and the network that the embeddings are aligned to."""
    features, options = out_of_fold_features(visits, settings, seed=seed), settings.of(HybridSettings)
    if "embeddings" not in options.groups:
        return features, None
    network = Ncf.fit(visits, settings, seed=seed).weights
    embeddings = visits.memo.get(
        "embeddings",
        (settings.of(NcfSettings), options.folds, options.max_rows, seed),
        lambda: held_out_embeddings(visits, draw_folds(len(visits), options, seed=seed), network, settings, seed=seed),
    )
    return features.join(embeddings), network


def regress(features: pd.DataFrame, ratings: np.ndarray, options: HybridSettings, *, seed: int) -> Boosted:
    """Learns from the features of the chosen groups that vary. The two biases always stay: the line starts there."""
    varies, biases = features.max() - features.min() > 1e-6, [GUEST_BIAS, VENUE_BIAS]
    columns = [key for key in features if key in biases or (varies[key] and Feature.parse(key).group in options.groups)]
    values = features[columns].to_numpy(np.float32)
    kinds = np.array([":".join(Feature.parse(key)[:2]) for key in columns])
    start = LinearStart.fit(
        values, ratings, prior=np.isin(columns, biases), penalty=options.linear_penalty, kinds=kinds
    )
    chances = np.where(np.isin(kinds, WIDE_PROFILES), WIDE_PROFILE_CHANCE, 1)
    return Boosted(np.array(columns), start, grow_trees(values, ratings, start, options, seed=seed, chances=chances))


ENTRY = Entry(
    Hybrid,
    settings=HybridSettings,
    parts=(BiasSettings,),
    title="Hybrid",
    summary="XGBoost on stars, venue facts, themes, topics, dishes and personality.",
    search_space={
        "learning_rate": [0.01, 0.03, 0.1],
        "depth": [2, 4, 6],
        "trees": [20, 60, 200],
        "l1": [0.0, 20.0],
        "l2": [10.0, 100.0, 1000.0],
        "min_gain": [0.0, 20.0],
    },
)

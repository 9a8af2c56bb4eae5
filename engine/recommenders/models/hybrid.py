"""The XGBoost hybrid: stars forecast from the guest's and the venue's other reviews."""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import PositiveInt

from engine.recommenders.adaptation import adapted, climb
from engine.recommenders.features.embeddings import embedding_features, held_out_embeddings
from engine.recommenders.features.factors import GUEST_SHIFT, TASTE, VENUE_SHIFT
from engine.recommenders.features.keys import Feature, FeatureGroup
from engine.recommenders.features.out_of_fold import FoldSettings, draw_folds, out_of_fold_features
from engine.recommenders.features.profiles import PARTS, Profiles
from engine.recommenders.features.stars import GUEST_BIAS, VENUE_BIAS
from engine.recommenders.models.boosted import Boosted, TreeSettings, grow_trees
from engine.recommenders.models.linear import LinearStart
from engine.recommenders.models.ncf import Ncf, NcfSettings
from engine.recommenders.models.neural.job import Weights
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import ModelSettings, Share
from engine.recommenders.validation import Validation
from engine.recommenders.visits import UNKNOWN, Visits

PAIRS_AT_ONCE = 50_000
WIDE_PROFILES = [
    f"{side}:{kind}" for side in ("guest", "venue") for kind in ("topic", "theme", "point", "dish", "trait")
]
WIDE_IN_TREES = 10
"""These make up most of the columns and each says little. The line takes all, and the trees those it leans on most."""
STARTS = (GUEST_BIAS, VENUE_BIAS, GUEST_SHIFT, VENUE_SHIFT, TASTE)
"""Their sum is the Bayesian factor model's forecast, which is where the line starts."""
MOST_TO_CHOOSE_ON, ASKED_SHARE = 30_000, 0.25


class HybridSettings(TreeSettings, FoldSettings, frozen=True):
    ladders: ClassVar = {"trees": (15, 60, 200)}
    judged_by_stars: ClassVar[bool] = True

    trees: PositiveInt = 15
    learning_rate: Share = 0.08
    groups: tuple[FeatureGroup, ...] = ("ratings", "direct", "personality", "dishes", "topics", "themes")
    """Adding "embeddings" gives the Personality Proxies paper's hybrid in full, but trains NCF for each fold."""
    shortlist: PositiveInt = 50
    """Venues that the hybrid orders for a list: those with the best forecast for an unknown guest."""

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        """On the out-of-fold features that the fit needs anyway. More trees pay only where a line is not enough."""
        visits, seed = validation.whole.rated(), validation.seed
        features = out_of_fold_features(visits, settings, seed=seed)
        features = features.take(np.random.default_rng(seed).permutation(len(features))[:MOST_TO_CHOOSE_ON])
        ratings, n_asked = visits.ratings[features.index], int(ASKED_SHARE * len(features))
        line = _Line.fit(features.iloc[n_asked:], ratings[n_asked:], self)
        asked = features.iloc[:n_asked][line.columns].to_numpy(np.float32)
        return climb(self, lambda tried: (line.with_trees(tried, seed).output(asked) - ratings[:n_asked]) ** 2)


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
        settings = adapted(visits, settings, *PARTS, HybridSettings, seed=seed)
        depends_on = settings.of(HybridSettings), *map(settings.of, PARTS), settings.of(NcfSettings), seed
        return visits.memo.get("hybrid", depends_on, lambda: cls._fit(visits.rated(), settings, seed))

    @classmethod
    def _fit(cls, visits: Visits, settings: ModelSettings, seed: int) -> Self:
        features, network = training_features(visits, settings, seed=seed)
        learned = regress(features, visits.ratings[features.index], settings.of(HybridSettings), seed=seed)
        model = cls(
            *(learned.columns, learned.start, learned.trees),
            profiles=Profiles.fit(visits, settings, seed=seed),
            network=network,
            scale=visits.scale,
            for_anyone=np.zeros(visits.n_venues),
            shortlist=settings.of(HybridSettings).shortlist,
        )
        venues = np.arange(visits.n_venues)
        return replace(model, for_anyone=model._unclipped(np.full(len(venues), UNKNOWN), venues))

    def features(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs, n_columns), float32."""
        return pair_features(self.profiles, self.network, users, venues)[self.columns].to_numpy(np.float32)

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self._unclipped(users, venues), *self.scale)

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
    settings = adapted(visits, settings, NcfSettings, seed=seed)
    network = Ncf.fit(visits, settings, seed=seed).weights
    embeddings = visits.memo.get(
        "embeddings",
        (settings.of(NcfSettings), options.folds, options.max_rows, seed),
        lambda: held_out_embeddings(visits, draw_folds(len(visits), options, seed=seed), network, settings, seed=seed),
    )
    return features.join(embeddings), network


def regress(features: pd.DataFrame, ratings: np.ndarray, options: HybridSettings, *, seed: int) -> Boosted:
    """Learns from the features of the chosen groups that vary."""
    return _Line.fit(features, ratings, options).with_trees(options, seed)


class _Line(NamedTuple):
    """The linear part, and what it learned from. The first `width` columns are for the trees."""

    columns: np.ndarray
    start: LinearStart
    width: int
    values: np.ndarray
    ratings: np.ndarray

    @classmethod
    def fit(cls, features: pd.DataFrame, ratings: np.ndarray, options: HybridSettings) -> Self:
        keys = [key for key in features if key in STARTS or Feature.parse(key).group in options.groups]
        values = features[keys].to_numpy(np.float32)
        ranges = np.nan_to_num(np.fmax.reduce(values) - np.fmin.reduce(values))
        kept = np.flatnonzero((ranges > 1e-6) | np.isin(keys, STARTS))
        columns, values = np.array(keys)[kept], values[:, kept]
        kinds = np.array([":".join(Feature.parse(key)[:2]) for key in columns])
        line = LinearStart.fit(
            values, ratings, prior=np.isin(columns, STARTS), penalty=options.linear_penalty, kinds=kinds
        )
        wide = np.isin(kinds, WIDE_PROFILES)
        weights = np.abs(line.effects(values[:: len(values) // 2000 + 1])).mean(axis=0)
        order = np.lexsort((-weights * wide, wide))
        start = LinearStart(line.mean, line.centres[order], line.slopes[order])
        return cls(columns[order], start, int((~wide).sum()) + WIDE_IN_TREES, values[:, order], ratings)

    def with_trees(self, options: TreeSettings, seed: int) -> Boosted:
        trees = grow_trees(self.values, self.ratings, self.start, options, seed=seed, width=self.width)
        return Boosted(self.columns, self.start, trees)


ENTRY = Entry(
    Hybrid,
    settings=HybridSettings,
    parts=PARTS,
    title="Hybrid",
    summary="XGBoost on the Bayesian factors, venue facts, points, topics, dishes and personality.",
    search_space={
        "learning_rate": [0.02, 0.08, 0.2],
        "depth": [2, 4, 6],
        "trees": [15, 60, 200],
        "l1": [0.0, 20.0],
        "l2": [10.0, 100.0, 1000.0],
        "min_gain": [0.0, 20.0],
    },
)

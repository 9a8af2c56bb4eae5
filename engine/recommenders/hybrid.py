"""The XGBoost hybrid: stars forecast from the guest's and the venue's other reviews."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
import pandas as pd

from engine.recommenders.features.keys import Feature
from engine.recommenders.features.out_of_fold import out_of_fold_features
from engine.recommenders.features.profiles import Profiles
from engine.recommenders.features.stars import GUEST_BIAS, VENUE_BIAS
from engine.recommenders.linear import LinearStart
from engine.recommenders.protocol import NO_OPINION
from engine.recommenders.settings import HybridSettings, RecommenderSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import UNKNOWN, Visits

if TYPE_CHECKING:
    import xgboost

PAIRS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Hybrid(Stored):
    """A linear model of the features, and boosted trees on what it leaves.

    Stars are noisy and most features are weak: a line gathers many small effects better than trees do, and the trees
    add the bends and interactions. `columns` names the features, in the order that both parts expect.
    """

    needs_ratings: ClassVar[bool] = True

    profiles: Profiles
    columns: np.ndarray
    start: LinearStart
    trees: bytes
    scale: np.ndarray
    shortlist: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        options, visits = settings.hybrid, visits.rated()
        features = out_of_fold_features(visits, settings, seed=seed)
        columns = _usable_columns(features, options)
        values, ratings = features[columns].to_numpy(np.float32), visits.ratings[features.index]
        start = LinearStart.fit(
            values, ratings, prior=np.isin(columns, [GUEST_BIAS, VENUE_BIAS]), penalty=options.linear_penalty
        )
        model = cls(
            profiles=Profiles.fit(visits, settings),
            columns=np.array(columns),
            start=start,
            trees=_boost(values, ratings - start.predict(values), options, seed=seed),
            scale=visits.scale,
            shortlist=np.arange(visits.n_venues),
        )
        for_anyone = model.score(np.array([UNKNOWN]))[0]
        return replace(model, shortlist=np.argsort(-for_anyone, kind="stable")[: options.shortlist])

    @cached_property
    def booster(self) -> "xgboost.Booster":
        import xgboost

        return xgboost.Booster(model_file=bytearray(self.trees))

    def features(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs, n_columns), float32."""
        return self.profiles.features(users, venues)[self.columns].to_numpy(np.float32)

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self._unclipped(users, venues), *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        scores = np.full((len(users), len(self.profiles.venues) - 1), NO_OPINION)
        stars = self._unclipped(users.repeat(len(self.shortlist)), np.tile(self.shortlist, len(users)))
        scores[:, self.shortlist] = stars.reshape(len(users), len(self.shortlist))
        return scores

    def _unclipped(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        stars = np.empty(len(users))
        for first in range(0, len(users), PAIRS_AT_ONCE):
            block = slice(first, first + PAIRS_AT_ONCE)
            values = self.features(users[block], venues[block])
            stars[block] = self.start.predict(values) + self.booster.inplace_predict(values)
        return stars


def _usable_columns(features: pd.DataFrame, options: HybridSettings) -> list[str]:
    """The features of the chosen groups that vary. The two biases always stay: the line starts from them."""
    varies = features.max() - features.min() > 1e-6
    return [
        key
        for key in features.columns
        if key in (GUEST_BIAS, VENUE_BIAS) or (varies[key] and Feature.parse(key).group in options.groups)
    ]


def _boost(values: np.ndarray, targets: np.ndarray, options: HybridSettings, *, seed: int) -> bytes:
    import xgboost

    parameters = {
        "base_score": 0.0,
        "max_depth": options.depth,
        "eta": options.learning_rate,
        "subsample": options.row_share,
        "colsample_bynode": options.column_share,
        "min_child_weight": options.min_leaf_rows,
        "alpha": options.l1,
        "lambda": options.l2,
        "gamma": options.min_gain,
        "max_bin": 32,
        "seed": seed,
    }
    booster = xgboost.train(parameters, xgboost.QuantileDMatrix(values, targets, max_bin=32), options.trees)
    return bytes(booster.save_raw("ubj"))

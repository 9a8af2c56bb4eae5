"""What each group of features is worth to the hybrid."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import get_args

import numpy as np
import pandas as pd

from engine.evaluation.bootstrap import Bootstrap, interval, verdict
from engine.evaluation.trial import Trial
from engine.recommenders.adaptation import adapted
from engine.recommenders.features.keys import Feature, FeatureGroup
from engine.recommenders.features.profiles import PARTS, Profiles
from engine.recommenders.models.hybrid import HybridSettings, pair_features, regress, training_features
from engine.recommenders.registry import RecommenderSettings

OWN_SIGNALS = {"text": ("length", "tone", "theme", "point", "topic", "dish_tone"), "sub_ratings": ("sub_rating",)}
"""Personality is missing on purpose: a review's score is corrected for its stars, and so gives them away."""
BOLDER_TREES = {"depth": 5, "learning_rate": 0.1, "trees": 120, "min_leaf_weight": 20, "l2": 10}
"""A review's own words say far more than any profile, so the cautious trees of the forecast would underfit."""

Groups = tuple[FeatureGroup, ...]


class Ablation:
    """The hybrid's features are built once; each variant then only fits its regression. Past stars are always in."""

    def __init__(self, trial: Trial, settings: RecommenderSettings) -> None:
        settings = adapted(trial.training, settings, *PARTS, HybridSettings, seed=trial.seed)
        self._trial, self._settings = trial, settings
        self._visits, counted = trial.training.rated(), trial.counted
        self._training, network = training_features(self._visits, settings, seed=trial.seed)
        pairs = trial.held_out.users[counted], trial.held_out.venues[counted]
        self._testing = pair_features(Profiles.fit(self._visits, settings, seed=trial.seed), network, *pairs)
        self._bootstrap = Bootstrap(trial.held_out.people[counted], seed=trial.seed)
        present = {Feature.parse(key).group for key in self._training} & set(settings.hybrid.groups)
        self.groups: Groups = tuple(group for group in get_args(FeatureGroup)[1:] if group in present)

    def steps(self) -> pd.DataFrame:
        """Groups added one by one, in the Personality Proxies paper's order. Each is compared with the one before."""
        return self._steps(self._training, self._testing, self._settings)

    def combinations(self, on_progress: Callable[[float], None]) -> pd.DataFrame:
        """Every set of groups, each compared with past stars alone."""
        sets = [chosen for size in range(len(self.groups) + 1) for chosen in combinations(self.groups, size)]
        errors = []
        for done, chosen in enumerate(sets):
            on_progress(done / len(sets))
            errors.append(self._errors(self._training, self._testing, self._settings, chosen))
        return pd.DataFrame([self._row(chosen, found, errors[0]) for chosen, found in zip(sets, errors, strict=True)])

    def after_the_visit(self, held_out_signals: dict[str, pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """The steps again, with what each review itself says among the features. No recommender has that in use."""
        settings = self._settings.with_changes("hybrid", **BOLDER_TREES)
        for own, kinds in OWN_SIGNALS.items():
            kinds = tuple(kind for kind in kinds if kind in self._visits.signals and kind in held_out_signals)
            if set(kinds) - {"length"}:
                training = self._training.join(_own(self._visits.signals, kinds))
                testing = self._testing.join(_own(held_out_signals, kinds)[self._trial.counted].reset_index(drop=True))
                yield self._steps(training, testing.reindex(columns=training.columns), settings).assign(own=own)

    def _steps(self, training: pd.DataFrame, testing: pd.DataFrame, settings: RecommenderSettings) -> pd.DataFrame:
        sets = [self.groups[:size] for size in range(len(self.groups) + 1)]
        errors = [self._errors(training, testing, settings, chosen) for chosen in sets]
        rows = map(self._row, sets, errors, [errors[0], *errors])
        return pd.DataFrame(rows).assign(added=["ratings", *self.groups])

    def _errors(
        self, training: pd.DataFrame, testing: pd.DataFrame, settings: RecommenderSettings, groups: Groups
    ) -> np.ndarray:
        options = settings.with_changes("hybrid", groups=("ratings", *groups)).hybrid
        model = regress(training, self._visits.ratings[training.index], options, seed=self._trial.seed)
        forecasts = np.clip(model.output(testing[model.columns].to_numpy(np.float32)), *self._visits.scale)
        return forecasts - self._trial.held_out.ratings[self._trial.counted]

    def _row(self, groups: Groups, errors: np.ndarray, other_errors: np.ndarray) -> dict[str, object]:
        """`gain` is the fall in RMSE from the other variant's."""
        rmse, other_rmse = (float(np.sqrt(np.mean(each**2))) for each in (errors, other_errors))
        gains = np.sqrt(self._bootstrap.means(other_errors**2)) - np.sqrt(self._bootstrap.means(errors**2))
        low, high = interval(gains)
        return {
            "groups": "+".join(("ratings", *groups)),
            "mae": float(np.abs(errors).mean()),
            "rmse": rmse,
            "gain": other_rmse - rmse,
            "gain_low": low,
            "gain_high": high,
            "verdict": verdict(gains),
        }


def _own(signals: dict[str, pd.DataFrame], kinds: Sequence[str]) -> pd.DataFrame:
    return pd.concat([signals[kind].add_prefix(f"review:{kind}:").reset_index(drop=True) for kind in kinds], axis=1)

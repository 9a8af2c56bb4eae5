"""Features for training rows, from profiles that have not seen them.

Leaving out only the row itself would not do: its venue's mean would then move against its rating, and trees read
the rating back from that shift.
"""

from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from engine.recommenders.features.profiles import PARTS, Profiles
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.visits import Visits


class FoldSettings(Section, frozen=True):
    """The part of the hybrid's settings that every user of its features obeys."""

    key: ClassVar[str] = "hybrid"

    folds: int = Field(5, ge=2)
    max_rows: PositiveInt = 80_000
    """Rows that the trees learn from. Profiles always draw on every row."""


def draw_folds(n_visits: int, options: FoldSettings, *, seed: int) -> list[np.ndarray]:
    """A mask for each fold. Together they cover every visit, or at most `max_rows` of them.

    Each fold costs a fit of all the profiles, so a large file gets fewer folds, not smaller ones.
    """
    lots = np.random.default_rng(seed).permutation(n_visits)
    folds = np.where(lots < options.max_rows, lots * options.folds // n_visits, -1)
    wanted = max(round(options.folds * options.max_rows / n_visits), 1)
    return [folds == fold for fold in np.unique(folds[folds >= 0])[:wanted]]


def held_out_features(visits: Visits, held_out: np.ndarray, settings: ModelSettings, seed: int) -> pd.DataFrame:
    """The features of the visits in the mask, from profiles of all the others. The index is their position."""
    profiles = Profiles.fit(visits.take(~held_out), settings, seed=seed)
    return profiles.features(visits.users[held_out], visits.venues[held_out]).set_axis(np.flatnonzero(held_out))


def out_of_fold_features(visits: Visits, settings: ModelSettings, *, seed: int) -> pd.DataFrame:
    """The features of every fold's visits. The index is their position in `visits`."""
    options = settings.of(FoldSettings)

    def compute() -> pd.DataFrame:
        folds = draw_folds(len(visits), options, seed=seed)
        return pd.concat([held_out_features(visits, fold, settings, seed) for fold in folds])

    return visits.memo.get("features", (*map(settings.of, PARTS), options.folds, options.max_rows, seed), compute)

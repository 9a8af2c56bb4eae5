"""The rule about a reviewer who keeps praising one restaurant and running down another nearby."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.columns import CITY, DATE, RATING, VENUE_ID
from engine.ingest.screening.evidence import NEGATIVE, PARTISAN, evidence

GAP = 3  # stars
SIGNIFICANCE = 0.01
FEWEST_NEGATIVE = 3
CLEAR_PAIRS = 3  # two equal differences pass the test too, but prove little
PAIRS_TRIED = 5  # per reviewer, the most rated first


def partisans(reviews: pd.DataFrame) -> pd.DataFrame:
    """Repeated ratings of two venues in one city that differ by more than three stars, by a paired t-test.

    The nth rating of one is paired with the nth of the other. Venues whose city is unknown count as one city.
    """
    keys = ["reviewer", VENUE_ID]
    rated = reviews[reviews[RATING].notna()]
    repeats = rated[rated.duplicated(keys, keep=False)].sort_values(DATE, kind="stable")
    histories = repeats.assign(negative=repeats[RATING] <= NEGATIVE).groupby(keys)
    habits = histories.agg(
        city=(CITY, "first"), stars=(RATING, "mean"), visits=(RATING, "size"), negative=("negative", "sum")
    ).reset_index()
    attacked = habits[habits["negative"] >= FEWEST_NEGATIVE]
    pairs = attacked.merge(habits, on=["reviewer", "city"], suffixes=("_low", "_high"))
    pairs = pairs[pairs["stars_high"] - pairs["stars_low"] > GAP]
    pairs = pairs.sort_values(["visits_high", "visits_low"], ascending=False).groupby("reviewer").head(PAIRS_TRIED)

    cases: dict[int, pd.DataFrame] = {}
    for reviewer, low_venue, high_venue in pairs[["reviewer", "venue_id_low", "venue_id_high"]].to_numpy():
        low, high = (histories.get_group((reviewer, venue)) for venue in (low_venue, high_venue))
        n = min(len(low), len(high))
        p_value = paired_p_value(high[RATING].to_numpy()[:n] - low[RATING].to_numpy()[:n])
        if p_value < SIGNIFICANCE and reviewer not in cases:
            cases[reviewer] = pd.concat([high, low]).assign(p_value=p_value, clear=n >= CLEAR_PAIRS)
    found = pd.concat(cases.values()) if cases else reviews.iloc[:0]
    return evidence(PARTISAN, found, group=found["reviewer"])


def paired_p_value(differences: NDArray[np.floating]) -> float:
    """Two-sided p of a paired t-test on two or more differences; equal ones leave no doubt, unless they are 0."""
    from scipy.special import stdtr

    mean, spread = differences.mean(), differences.std(ddof=1)
    if spread == 0:
        return float(mean == 0)
    return float(2 * stdtr(len(differences) - 1, -abs(mean) / spread * np.sqrt(len(differences))))

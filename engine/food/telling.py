"""Choosing the dishes that tell venues apart, and weighting them for taste profiles."""

import numpy as np
import pandas as pd

from engine.columns import CUISINE, ROW, VENUE_ID
from engine.processes import IMPORTING

FEWEST_REVIEWS = 3  # that name a dish, for it to be a candidate
MOST_CANDIDATES = 600
MOST_CUISINES, FEWEST_VENUES = 16, 3  # a cuisine needs this many venues to get a forest
TREES, MOST_EXAMPLES = 30, 1500


def select_telling(counts: pd.DataFrame, importance: pd.DataFrame, *, n_reviews: int, n_dishes: int) -> pd.DataFrame:
    """The most telling dishes first: dish, idf, score, the cuisine that it points to, and the method used.

    `counts` has a row per review and dish: row, dish, venue_id, cuisine. `importance` is from `cuisine_importance`.
    Where that is empty, and to break ties, a dish is telling if its mentions are spread unevenly across venues.
    """
    counts, table = _candidates(counts, n_reviews)
    table["spread"] = _unevenness(counts)
    importance = importance.reindex(table.index, fill_value=0)
    if importance.empty:
        table = table.assign(score=table["spread"], cuisine=None, method="spread")
    else:
        cuisine = importance.idxmax(axis=1).where(importance.max(axis=1) > 0)
        table = table.assign(score=importance.sum(axis=1), cuisine=cuisine, method="forests")
    best = table.sort_values(["score", "spread", "reviews"], ascending=False, kind="stable").head(n_dishes)
    best = best.rename_axis("dish").reset_index().astype({"dish": "str", CUISINE: "str", "method": "str"})
    return best[["dish", "idf", "score", CUISINE, "method"]]


def _candidates(counts: pd.DataFrame, n_reviews: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The counts of the commonest dishes, and each one's `reviews` and `idf`."""
    reviews = counts["dish"].value_counts().sort_index().nlargest(MOST_CANDIDATES)
    reviews = reviews[reviews >= FEWEST_REVIEWS]
    table = pd.DataFrame({"reviews": reviews, "idf": np.log((1 + n_reviews) / (1 + reviews)) + 1})
    return counts[counts["dish"].isin(reviews.index)], table


def _unevenness(counts: pd.DataFrame) -> pd.Series:
    """The G statistic of each dish's reviews across venues, against the venues' shares of all dish mentions."""
    cells = counts.groupby(["dish", VENUE_ID]).size()
    expected = cells.groupby("dish").transform("sum") * cells.groupby(VENUE_ID).transform("sum") / cells.sum()
    return (2 * cells * np.log(cells / expected)).groupby("dish").sum()


def cuisine_importance(counts: pd.DataFrame, *, n_reviews: int, seed: int) -> pd.DataFrame:
    """(dishes, cuisines), from one random forest per cuisine that tells it from the rest. Empty without two cuisines.

    A dish counts only for the cuisines that mention it more than the rest do.
    """
    counts, table = _candidates(counts, n_reviews)
    counts, idf = counts.dropna(subset=CUISINE), table["idf"]
    venues = counts.groupby(CUISINE)[VENUE_ID].nunique()
    cuisines = venues[venues >= FEWEST_VENUES].nlargest(MOST_CUISINES).index
    if len(cuisines) < 2:
        return pd.DataFrame()
    with IMPORTING:
        from sklearn.ensemble import RandomForestClassifier

    # With few venues, each gives several examples, from separate reviews.
    parts = int(np.clip(400 // venues.sum(), 1, 5))
    examples = counts.groupby([CUISINE, VENUE_ID, counts[ROW] % parts, "dish"]).size().unstack(fill_value=0)
    examples = examples.sample(min(len(examples), MOST_EXAMPLES), random_state=seed)
    profiles = examples.reindex(columns=idf.index, fill_value=0).to_numpy(np.float32) * idf.to_numpy(np.float32)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    importance = {}
    for cuisine in cuisines.intersection(examples.index.unique(CUISINE)):
        ours = examples.index.get_level_values(CUISINE) == cuisine
        forest = RandomForestClassifier(TREES, max_depth=8, class_weight="balanced", random_state=seed)
        typical = profiles[ours].mean(axis=0) > profiles.mean(axis=0)
        importance[cuisine] = forest.fit(profiles, ours).feature_importances_ * typical
    return pd.DataFrame(importance, idf.index)

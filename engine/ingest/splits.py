"""Which reviews are held out to evaluate the recommenders."""

import numpy as np
import pandas as pd

from engine.columns import ADDED, DATE, RATING, USER_ID, VENUE_ID
from engine.errors import UserError

FEWEST_TO_EVALUATE = 50


def draw_held_out(reviews: pd.DataFrame, *, test_share: float, seed: int) -> pd.Series:
    """True for `test_share` of the reviews that have a reviewer and a rating, evenly across the ratings.

    Each generation of added reviews is drawn by itself, so adding reviews moves no earlier one. Nothing is held
    out until there is enough to evaluate on: text models then learn from every review.
    """
    usable = reviews.loc[reviews[USER_ID].notna() & reviews[RATING].notna(), [ADDED, VENUE_ID, RATING]]
    held_out = pd.Series(False, reviews.index)
    enough = False
    for generation, added in usable.groupby(ADDED):
        if not enough:
            so_far = usable.loc[usable[ADDED] <= generation, VENUE_ID]
            if not (enough := len(so_far) >= FEWEST_TO_EVALUATE and so_far.nunique() > 1):
                continue
        random = np.random.default_rng([seed, generation])
        # Shuffled within each rating, then taken at even steps: every rating gives its share, to within one review.
        order = np.lexsort((random.random(len(added)), added[RATING].to_numpy()))
        taken = np.diff(np.floor(np.arange(len(added) + 1) * test_share + random.random())) > 0
        held_out[added.index[order[taken]]] = True
    return held_out


def latest_held_out(reviews: pd.DataFrame, *, test_share: float | None, seed: int) -> pd.Series:
    """True for the latest `test_share` of the reviews or, given None, for the last visit of each guest with several.

    Only reviews with a reviewer, a rating and a date are held out. Equal dates are ordered at random.
    """
    usable = reviews.dropna(subset=[USER_ID, RATING])
    if len(usable) < FEWEST_TO_EVALUATE or usable[VENUE_ID].nunique() < 2:
        return pd.Series(False, reviews.index)
    if usable[DATE].nunique() < 2:
        raise UserError("A split by time or by last visit needs dated reviews. Choose the random split.")
    dated = usable.dropna(subset=DATE).sample(frac=1, random_state=seed).sort_values(DATE, kind="stable")
    if test_share is None:
        latest = dated[dated.duplicated(USER_ID) & ~dated.duplicated(USER_ID, keep="last")]
    else:
        latest = dated.tail(min(round(test_share * len(dated)), len(dated) - 1))
    return pd.Series(reviews.index.isin(latest.index), reviews.index)


def given_held_out(reviews: pd.DataFrame, column: str) -> pd.Series:
    """True where the file's own column says "test". An empty cell counts as "train"."""
    if column not in reviews:
        raise UserError(f"The reviews have no column “{column}” to take the split from.")
    labels = reviews[column].astype("str").fillna("").str.strip().str.lower()
    others = labels[~labels.isin(["train", "test", ""])]
    if len(others):
        raise UserError(f"The split column “{column}” may hold only “train” and “test”, but has “{others.iloc[0]}”.")
    if (labels == "test").all():
        raise UserError(f"The split column “{column}” marks every review as “test”, which leaves none to learn from.")
    return labels == "test"

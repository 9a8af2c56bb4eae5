"""A profile of each venue's guests, to set against the venue's own.

A venue's profile is that of its fans. A mean over all its guests would be mostly the same people and the same reviews,
and so agree with it whatever they were like. This one is of the guests who are not its fans.
"""

import numpy as np
import pandas as pd

from engine.columns import RATING, VENUE_ID
from engine.personality.pooling import averaging
from engine.personality.profiles import FAN_STARS, authors_of, venue_profiles
from engine.personality.traits import TRAITS

FEWEST_ELSEWHERE = 15  # guests


def other_guest_profiles(reviews: pd.DataFrame, *, min_words: int, seed: int) -> pd.DataFrame:
    """As the table of `venue_profiles`, for the venues that get one, with `guests` in place of `fans`.

    Where enough of them reviewed other venues, it is of those reviews alone (`elsewhere`), so that it owes nothing to
    what this venue gave them to write about. Otherwise it is of their reviews of this one.
    """
    author, (venue, venue_ids) = authors_of(reviews)[0], pd.factorize(reviews[VENUE_ID])
    _, first, visit = np.unique(author * len(venue_ids) + venue, return_index=True, return_inverse=True)
    words, scores = reviews["words"].to_numpy(float), reviews[list(TRAITS)].to_numpy(float)
    ratings = reviews[RATING].to_numpy(float, na_value=np.nan)
    others = (np.bincount(visit, ratings > FAN_STARS) == 0) & np.isfinite(ratings).any()

    def sums(group: np.ndarray) -> np.ndarray:
        """A row per group: its words, and its scores times those."""
        totals = np.bincount(group, words)[:, None]
        return np.hstack([totals, totals * (averaging(group, len(totals), words) @ scores)])

    here = sums(visit)[others]
    away, tables = sums(author)[author[first][others]] - here, []
    for elsewhere, written, fewest in ((True, away, FEWEST_ELSEWHERE), (False, here, 0)):
        some = written[:, 0] > 0
        size = written[some, 0]
        members = pd.DataFrame(written[some, 1:] / size[:, None], columns=list(TRAITS)).assign(
            **{VENUE_ID: venue_ids[venue[first][others][some]]}, words=size, weight=size / (size + min_words)
        )
        table = venue_profiles(members, min_words=min_words, seed=seed).table.rename(columns={"fans": "guests"})
        tables.append(table[table[TRAITS[0]].notna() & (table["guests"] >= fewest)].assign(elsewhere=elsewhere))
    return pd.concat(tables).drop_duplicates(VENUE_ID, ignore_index=True)

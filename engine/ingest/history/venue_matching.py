"""Which restaurants of an export are known already, under another id or name."""

from typing import NamedTuple

import pandas as pd

from engine.columns import DATE, NAME, REVIEW_ID, ROW, VENUE_ID
from engine.ingest.history.matching import NEW, match
from engine.ingest.sameness import site_ids
from engine.ingest.values.strings import is_in
from engine.ingest.venue_keys import UNNAMED, comparable


class Kinship(NamedTuple):
    """`same` gives known ids for new ones. `finer` are branches of one known venue; `coarser` hold several."""

    same: dict[str, str]
    finer: set[str]
    coarser: set[str]


def by_name(known: pd.DataFrame, new: pd.DataFrame) -> dict[str, str]:
    """The known id of each new venue that is the only one of its name, where one side has nothing but names.

    Two branches with different ids stay apart. An unnamed venue is the only known one, if there is only one.
    """
    strangers = new[~new[VENUE_ID].isin(known[VENUE_ID])]
    ours, theirs = (
        venues.assign(key=comparable(venues[NAME]), bare=venues[VENUE_ID] == venues[NAME]).drop_duplicates(
            "key", keep=False
        )[[VENUE_ID, "key", "bare"]]
        for venues in (known, strangers)
    )
    pairs = theirs.merge(ours, on="key", suffixes=("", " known"))
    pairs = pairs[pairs["bare"] | pairs["bare known"]]
    same = dict(zip(pairs[VENUE_ID], pairs[f"{VENUE_ID} known"], strict=True))
    if len(known) == 1 and [*strangers[VENUE_ID]] == [*new[VENUE_ID]] == [UNNAMED]:
        same[UNNAMED] = known[VENUE_ID].iloc[0]
    return same


def by_reviews(known: pd.DataFrame, new: pd.DataFrame) -> Kinship:
    """A venue that has gone and one that has appeared are the same if they have the same reviews."""
    appeared = new[~is_in(new[VENUE_ID], known[VENUE_ID])]
    if appeared.empty:
        return Kinship({}, set(), set())
    gone = known[~is_in(known[VENUE_ID], new[VENUE_ID])]
    found = match(gone, appeared.assign(**{VENUE_ID: UNNAMED}), surely=True)
    gone = gone.drop_duplicates(ROW).set_index(ROW)
    theirs, ours = appeared[found != NEW], gone.loc[found[found != NEW]]
    votes = pd.DataFrame(
        {
            "new": theirs[VENUE_ID].array,
            "known": ours[VENUE_ID].array,
            "by_id": site_ids(theirs).array == ours[REVIEW_ID].array,
        }
    )
    linked = gone[is_in(gone[VENUE_ID], ours[VENUE_ID])]
    dates = [dict(list(side.groupby(VENUE_ID)[DATE])) for side in (appeared, linked)]
    pairs = []
    for (one, other), cast in votes.groupby(["new", "known"]):
        # A guest who pastes a text, or rates a street in one go, also links two restaurants: but only a few reviews.
        could = min(_within(dates[0][one], dates[1][other]), _within(dates[1][other], dates[0][one]))
        if 2 * len(cast) >= could:
            sure = len(cast) >= 2 or cast["by_id"].any()
            if sure or len(dates[1][other]) == 1:
                pairs.append((one, other, sure))
    # A restaurant's only review is enough where others have changed their ids too.
    links = pd.DataFrame(pairs if any(sure for *_, sure in pairs) else [], columns=["new", "known", "sure"])
    coarser, finer = links.duplicated("new", keep=False), links.duplicated("known", keep=False)
    plain = links[~coarser & ~finer]
    return Kinship(
        dict(zip(plain["new"], plain["known"], strict=True)), {*links["new"][finer]}, {*links["new"][coarser]}
    )


def _within(dates: pd.Series, others: pd.Series) -> int:
    """How many of `dates` could be in the period of `others`."""
    return int((~((dates < others.min()) | (dates > others.max()))).sum())

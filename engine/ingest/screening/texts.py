"""The two rules about copied text. Both read `text_group`, which reviews with nearly the same text share."""

import pandas as pd

from engine.columns import DATE, RATING
from engine.ingest.screening.evidence import POSITIVE, REPEATED_TEXT, SHARED_TEXT, evidence

SEVERAL = 3
DISTINCTIVE_WORDS = 12  # too long for a reviewer's habitual sign-off
UNMISTAKABLE_WORDS = 20  # too long for two people to arrive at by chance
ESTABLISHED_REVIEWS = 6


def repeated_text(reviews: pd.DataFrame) -> pd.DataFrame:
    """One reviewer, the same text at several restaurants. Branches of a chain count as one restaurant.

    Clear when the text is distinctive and positive at three or more. Doubtful when it is shorter or critical, or
    long but at two only.
    """
    keys = ["reviewer", "text_group"]
    repeats = reviews[reviews.duplicated(keys, keep=False)]
    texts = repeats.assign(praised=repeats["brand"].where(~(repeats[RATING] < POSITIVE))).groupby(keys)
    places, words = texts["brand"].transform("nunique"), texts["words"].transform("min")
    clear = (texts["praised"].transform("nunique") >= SEVERAL) & (words >= DISTINCTIVE_WORDS)
    found = repeats[(places >= SEVERAL) | ((places > 1) & (words >= UNMISTAKABLE_WORDS))]
    return evidence(
        REPEATED_TEXT,
        found,
        group=found["reviewer"],
        clear=clear[found.index].groupby(found["reviewer"]).transform("any"),
    )


def shared_text(reviews: pd.DataFrame) -> pd.DataFrame:
    """Several accounts, the same long text. An account that posted it before any other is taken for its author.

    All the texts of one set of accounts make one case. It is clear with three accounts or more, unless a suspect
    has a history of other reviews, or a text is about several restaurants: some sites offer ready-made sentences.
    """
    long = reviews[reviews["words"] >= UNMISTAKABLE_WORDS]
    copies = long[long["text_group"].duplicated(keep=False)]
    copies = copies[copies.groupby("text_group")["reviewer"].transform("nunique") > 1]
    text = copies["text_group"]
    posted = copies.groupby(["text_group", "reviewer"])[DATE].transform("min")
    earliest = posted == posted.groupby(text).transform("min")
    author = earliest & (copies["reviewer"].where(earliest).groupby(text).transform("nunique") == 1)
    ring = pd.Series(pd.factorize(text.map(copies["reviewer"].groupby(text).agg(frozenset)))[0], copies.index)
    established = (copies["reviewer_reviews"] >= ESTABLISHED_REVIEWS) & ~author
    several = copies["reviewer"].groupby(ring).transform("nunique") >= SEVERAL
    scattered = copies["brand"].groupby(text).transform("nunique") > 1
    clear = several & ~(established | scattered).groupby(ring).transform("any")
    return evidence(SHARED_TEXT, copies, group=ring, suspect=~author, clear=clear)

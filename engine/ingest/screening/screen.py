"""Runs the rules over reviews, or over any part of them, and says who is left out."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from engine.columns import CITY, DATE, DATE_PRECISION, NAME, RATING, ROW, TEXT, USER_ID, VENUE_ID
from engine.ingest.screening.bursts import bursts
from engine.ingest.screening.partisans import partisans
from engine.ingest.screening.settings import ScreeningSettings
from engine.ingest.screening.similarity import TextIndex
from engine.ingest.screening.texts import repeated_text, shared_text

BY_ANALYST, FEW_BY_REVIEWER, FEW_OF_VENUE = "analyst", "few_by_reviewer", "few_of_venue"


class Screen:
    """Reviews made ready for the rules. In the evidence, `row` is a position. Anonymous reviews are never suspects."""

    def __init__(self, reviews: pd.DataFrame, venues: pd.DataFrame) -> None:
        reviews = reviews.reset_index(drop=True)
        named = reviews[USER_ID].notna()
        self._texts = TextIndex(reviews[TEXT] if named.all() else reviews[TEXT].where(named))
        venue = pd.Index(venues[VENUE_ID]).get_indexer(reviews[VENUE_ID])
        self._user_ids = reviews[USER_ID]
        self._reviews = reviews[[RATING, DATE, DATE_PRECISION]].assign(
            reviewer=pd.factorize(reviews[USER_ID])[0],
            venue_id=venue,
            brand=pd.factorize(venues[NAME].str.casefold())[0][venue],
            city=pd.factorize(venues[CITY])[0][venue],
            words=self._texts.words,
        )[named]

    def evidence(self, among: pd.Series | None = None) -> pd.DataFrame:
        """The cases in the reviews where `among` is true, as if there were no others, clear and large ones first.

        A line per review of each case: case, rule, row, user_id, suspect, clear, p_value, usual.
        """
        reviews = self._reviews if among is None else self._reviews[among.to_numpy()[self._reviews.index]]
        reviewer = reviews["reviewer"].to_numpy()
        reviews = reviews.assign(
            text_group=self._texts.groups(reviews.index.to_numpy()), reviewer_reviews=np.bincount(reviewer)[reviewer]
        )
        found = pd.concat(
            [rule(reviews) for rule in (repeated_text, partisans, shared_text, bursts)], ignore_index=True
        )
        order = found.assign(
            doubtful=~found["clear"],
            smallness=-found.groupby(["rule", "group"])[ROW].transform("size"),
        )
        found.insert(0, "case", order.groupby(["doubtful", "smallness", "rule", "group"]).ngroup() + 1)
        found.insert(3, USER_ID, self._user_ids.array.take(found[ROW].to_numpy()))
        return found.drop(columns="group").sort_values(["case", ROW], ignore_index=True)


def suspects_left_out(
    evidence: pd.DataFrame, settings: ScreeningSettings, restored: Mapping[str, bool]
) -> dict[str, str]:
    """Why each reviewer is left out. `restored` holds the analyst's decisions: true keeps, false leaves out."""
    clear = evidence[evidence["clear"] & evidence["suspect"] & settings.leave_out_clear].drop_duplicates(USER_ID)
    reasons = dict.fromkeys(restored, BY_ANALYST) | dict(zip(clear[USER_ID], clear["rule"], strict=True))
    return {user: reason for user, reason in reasons.items() if not restored.get(user)}


def below_minimums(reviews: pd.DataFrame, settings: ScreeningSettings) -> pd.Series:
    """Why each review falls short of the minimums, or null. Both counts are taken once, before anyone is left out.

    An anonymous review counts as its reviewer's only one, unless no review has a reviewer.
    """
    reasons = pd.Series(None, reviews.index, "str")
    for column, fewest, reason in (
        (USER_ID, settings.min_reviews_per_reviewer, FEW_BY_REVIEWER),
        (VENUE_ID, settings.min_reviews_per_venue, FEW_OF_VENUE),
    ):
        if fewest > 1 and reviews[column].notna().any():
            reasons[reviews.groupby(column)[column].transform("size").fillna(1) < fewest] = reason
    return reasons

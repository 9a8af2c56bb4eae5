"""Adding an export to a ledger."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_pandas_object

from engine.columns import (
    ADDED,
    DATE,
    DATE_PRECISION,
    HEADLINE,
    LANGUAGE,
    RATING,
    REPLY,
    REVIEW_ID,
    ROW,
    SOURCE,
    TEXT,
    USER_ID,
    USER_NAME,
    VENUE_ID,
)
from engine.ingest.dataset import REVIEW_TYPES, Dataset, conform
from engine.ingest.history import venue_matching
from engine.ingest.history.changes import Change, differs, fingerprints, settled
from engine.ingest.history.current import current, oldest_first
from engine.ingest.history.ledger import (
    ADDITION,
    Addition,
    Ledger,
    files_of,
    latest_day,
    sightings,
    stacked,
    substituted,
    venue_facts,
)
from engine.ingest.history.matching import COMPARED, NEW, TEXTLESS, match
from engine.ingest.sameness import DAY, drift
from engine.ingest.values.strings import is_in
from engine.ingest.venue_keys import UNNAMED

_SAID = [RATING, TEXT, HEADLINE, REPLY]


@dataclass(frozen=True)
class Recognised:
    """An export's reviews under the analysis' venue ids, and the `rows` that they are, or NEW."""

    reviews: pd.DataFrame
    rows: NDArray[np.int64]
    aliases: dict[str, str]


class Overlap(NamedTuple):
    """What would be lost if an export took the place of a ledger: the reviews it is `lacking`, and other versions."""

    rows: NDArray[np.int64]
    lacking: int
    other_versions: bool


def recognise(ledger: Ledger, before: Dataset, export: Dataset) -> Recognised:
    merges, known = ledger.merges(), known_versions(ledger, before.reviews)
    aliases = {old: new for addition in ledger.additions for old, new in addition.aliases.items()}
    settled_ids = export.venues[VENUE_ID].isin([*aliases, *merges])
    aliases |= venue_matching.by_name(before.venues, export.venues[~settled_ids])
    reviews = _headlines_as_such(conform(export.reviews, REVIEW_TYPES), known=before.reviews)

    def placed() -> pd.DataFrame:
        return reviews.assign(**{VENUE_ID: substituted(substituted(reviews[VENUE_ID], aliases), merges)})

    kinship = venue_matching.by_reviews(known, placed())
    aliases |= kinship.same
    unsure = dict.fromkeys(kinship.finer | kinship.coarser, UNNAMED)
    rows = match(known, placed().assign(**{VENUE_ID: lambda frame: substituted(frame[VENUE_ID], unsure)}))

    reviews[VENUE_ID] = substituted(reviews[VENUE_ID], aliases)
    theirs = before.reviews.set_index(ROW).reindex(rows).reset_index(drop=True)
    vaguer = (rows != NEW) & reviews[VENUE_ID].isin(kinship.coarser)
    reviews[VENUE_ID] = reviews[VENUE_ID].mask(vaguer, theirs[VENUE_ID])
    # "A month ago" is another day in every export. That is no new version.
    apart = (reviews[DATE].dt.normalize() - theirs[DATE].dt.normalize()).dt.total_seconds().abs()
    no_news = (drift(reviews) >= drift(theirs)) & (apart <= drift(reviews).clip(lower=DAY))
    reviews.loc[no_news, [DATE, DATE_PRECISION]] = theirs.loc[no_news, [DATE, DATE_PRECISION]]
    return Recognised(reviews, rows, {old: aliases[old] for old in export.venues[VENUE_ID] if old in aliases})


def _headlines_as_such(reviews: pd.DataFrame, *, known: pd.DataFrame) -> pd.DataFrame:
    """In an export without texts, the headlines are read as texts. They must not replace the known ones."""
    texts = reviews[TEXT].dropna()
    as_headlines, as_texts = (is_in(texts, known[name]).sum() for name in (HEADLINE, TEXT))
    if reviews[HEADLINE].notna().any() or as_headlines <= max(2 * as_texts, len(texts) / 5):
        return reviews
    return conform(reviews.drop(columns=[HEADLINE, LANGUAGE]).rename(columns={TEXT: HEADLINE}), REVIEW_TYPES)


def overlap(ledger: Ledger, export: Dataset) -> Overlap:
    before = current(ledger)
    found = recognise(ledger, before, export)
    shared = found.rows != NEW
    known = before.reviews.set_index(ROW).loc[found.rows[shared]].set_axis(found.reviews.index[shared])
    other = any((differs(known[name], found.reviews[name][shared]) & known[name].notna()).any() for name in _SAID)
    return Overlap(found.rows, len(before.reviews) - len(known), other or len(ledger.additions) > 1)


def known_versions(ledger: Ledger, reviews: pd.DataFrame) -> pd.DataFrame:
    """What an export's reviews are compared with: the current reviews, and what they said before."""
    versions = oldest_first(ledger)
    textless = versions.groupby(ADDED)[TEXT].count() == 0
    now = reviews[[ROW, *COMPARED]].assign(**{TEXTLESS: reviews[TEXT].isna() & reviews[ADDED].map(textless)})
    older = versions.loc[versions.duplicated(ROW, keep=False), [ROW, *COMPARED]].drop_duplicates()
    latest = now.set_index(ROW).loc[older[ROW]].set_axis(older.index)
    older = older.fillna(latest[[REVIEW_ID, USER_ID, USER_NAME, RATING, TEXT, DATE, SOURCE]])
    older = older.assign(**{VENUE_ID: latest[VENUE_ID], TEXTLESS: latest[TEXTLESS]})
    return pd.concat([now, older], ignore_index=True).drop_duplicates() if len(older) else now


def add_export(ledger: Ledger, export: Dataset, *, newest: bool = False, erased: int = 0) -> Change:
    """With `newest`, the export's versions win although it looks older than an earlier one."""
    before = current(ledger)
    found, number = recognise(ledger, before, export), ledger.next_number
    rows, next_row = _numbered(ledger, found)
    both = stacked(ledger.versions, found.reviews.assign(**{ROW: rows}))
    known, brought = both.iloc[: len(ledger.versions)], both.iloc[len(ledger.versions) :].reset_index(drop=True)
    related = known.assign(**{ROW: ledger.rows()})[lambda frame: frame[ROW].isin(rows)]
    version = _position_among(related, brought, [*both.columns])
    unseen = version.isna().to_numpy()
    version[unseen] = len(known) + np.arange(unseen.sum())

    theirs = before.reviews.set_index(ROW).reindex(rows).reset_index(drop=True)
    conflicts = pd.concat([differs(theirs[name], brought[name]) & theirs[name].notna() for name in _SAID], axis=1)
    conflicts = conflicts.set_axis(_SAID, axis=1) & brought[_SAID].notna()
    said_before = _position_among(related, brought, [ROW, RATING, TEXT])
    rewritten = conflicts[[RATING, TEXT]].any(axis=1)
    news = (rewritten & said_before.isna()) | (conflicts[[HEADLINE, REPLY]].any(axis=1) & unseen)
    behind = not newest and _lags(brought, theirs) > _lags(theirs, brought)
    # A file of corrections holds little else, whereas an old export mostly agrees with what is known.
    newest = newest or bool((found.rows != NEW).all() and news.mean() > 0.5 and not behind)
    as_of, has_later_reviews = _age(ledger, before.reviews, brought, newest=newest)

    # Of two exports that end on one day, the later addition wins, unless it is behind in replies and updates.
    seen = sightings(number, version, as_of, -number if behind and not has_later_reviews else number)
    if not newest and not has_later_reviews:  # what has been superseded once does not come back
        earlier = ledger.sightings.sort_values(["as_of", "turn"]).groupby("version")[["as_of", "turn"]].last()
        repeated = version.where(~unseen).fillna(said_before.where(rewritten)).dropna()
        seen.loc[repeated.index, ["as_of", "turn"]] = earlier.loc[repeated].set_axis(repeated.index)

    venues = venue_facts(export).assign(**{ADDITION: np.int32(number)})
    addition = Addition(
        number=number,
        files=files_of(export.report),
        erased=erased,
        as_of=as_of,
        report=export.report,
        aliases={old: new for old, new in (found.aliases | export.report.same_venues).items() if old != UNNAMED},
    )
    longer = ledger.with_addition(
        addition,
        versions=pd.concat([known, brought[unseen]], ignore_index=True),
        sightings=pd.concat([ledger.sightings, seen], ignore_index=True),
        venues=stacked(ledger.venues, venues.assign(**{VENUE_ID: substituted(venues[VENUE_ID], found.aliases)})),
        set_aside=pd.concat([ledger.set_aside, export.set_aside.assign(**{ADDITION: number})], ignore_index=True),
        retired=ledger.retired[~ledger.retired[ROW].isin(rows)],
        next_row=next_row,
    )
    change = settled(longer, before)
    updated = np.isin(rows, change.ledger.updates[ROW][change.ledger.updates["addition"] == number])
    addition.already_there = int(((found.rows != NEW) & ~updated).sum())
    addition.outdated = int((conflicts.any(axis=1) & ~updated).sum())
    return replace(change, matters=change.matters or bool(news.any()))


def _numbered(ledger: Ledger, found: Recognised) -> tuple[NDArray[np.int32], int]:
    """A row for each review, and the next free one. One that was undone and is back gets the row that it had."""
    rows = found.rows.copy()
    if len(ledger.retired):
        returning = pd.DataFrame({"fingerprint": fingerprints(found.reviews[rows == NEW])})
        ours, theirs = (side.assign(nth=side.groupby("fingerprint").cumcount()) for side in (ledger.retired, returning))
        rows[rows == NEW] = theirs.merge(ours, how="left")[ROW].fillna(NEW)
    fresh = int((rows == NEW).sum())
    rows[rows == NEW] = ledger.next_row + np.arange(fresh)
    return rows.astype(np.int32), ledger.next_row + fresh


def _position_among(known: pd.DataFrame, brought: pd.DataFrame, columns: list[str]) -> pd.Series:
    """For each of `brought`, the index of a known version that is the same in these columns, or null."""
    ours, theirs = (hash_pandas_object(side[columns], index=False, categorize=False) for side in (known, brought))
    ours = ours.drop_duplicates()
    return theirs.map(pd.Series(ours.index, ours.to_numpy())).astype("float64")


def _lags(one: pd.DataFrame, other: pd.DataFrame) -> int:
    """How many of the same reviews have, only in `other`, a reply, or an update at their end that changed the stars."""
    answered = (one[REPLY].isna() & other[REPLY].notna() & one[VENUE_ID].notna()).sum() * one[REPLY].notna().any()
    texts = pd.concat([one[TEXT], other[TEXT]], axis=1)[(one[RATING] - other[RATING]).abs() > 0].dropna().to_numpy()
    return int(answered) + sum(longer != text and longer.startswith(text) for text, longer in texts)


def _age(ledger: Ledger, known: pd.DataFrame, brought: pd.DataFrame, *, newest: bool) -> tuple[datetime, bool]:
    """When the export counts as made, and whether it has later reviews than are known.

    It is older than what the analysis has if that has later reviews of the same restaurants from the same sites.
    """
    same_places = known[VENUE_ID].isin(substituted(brought[VENUE_ID], ledger.merges()))
    same_places |= (brought[VENUE_ID] == UNNAMED).any()
    same_sites = known[SOURCE].isin(brought[SOURCE]) | known[SOURCE].isna() | brought[SOURCE].isna().any()
    ours, theirs = latest_day(known[DATE][same_places & same_sites]), latest_day(brought[DATE])
    if ours and theirs and theirs < ours and not newest:
        return theirs, False
    return max(theirs or ledger.as_of, ledger.as_of), bool(ours and theirs and theirs > ours)

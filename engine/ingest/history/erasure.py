"""Taking a reviewer out of a ledger for good, and keeping them out of later exports.

What is kept to recognise them is a set of *marks*: salted hashes of their ids, name and reviews.
"""

import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd

from engine.columns import DATE, HEADLINE, RATING, REPLY, REVIEW_ID, ROW, TEXT, USER_ID, USER_NAME, VENUE_ID
from engine.errors import UserError
from engine.ingest.dataset import REVIEW_TYPES, Dataset, conform
from engine.ingest.history.current import oldest_first, same_guests
from engine.ingest.history.ledger import Ledger
from engine.ingest.history.matching import wording
from engine.ingest.report import Report
from engine.ingest.sameness import TELLING_CHARACTERS, site_ids

_QUOTED = re.compile(r', such as ".*" on line', re.DOTALL)
_ROW_COUNTER = r"\d{1,7}"  # in a large file, such an id may be another review's in the next export


@dataclass(frozen=True)
class Marks:
    salt: str
    hashes: frozenset[str] = frozenset()

    def of(self, kind: str, values: pd.Series) -> pd.Series:
        def hashed(value: str) -> str:
            return hashlib.blake2b(f"{self.salt} {kind} {value}".encode(), digest_size=12).hexdigest()

        return values.astype(object).map(hashed, na_action="ignore")

    def cover(self, kind: str, values: pd.Series) -> pd.Series:
        return self.of(kind, values).isin(self.hashes)


@dataclass(frozen=True)
class Erasure:
    ledger: Ledger
    rows: list[int]
    user_ids: list[str]
    marks: set[str]


def find_reviewer(reviews: pd.DataFrame, wanted: str) -> str:
    """The id of the reviewer with this id or, failing that, this name."""
    if (reviews[USER_ID] == wanted).any():
        return wanted
    namesakes = reviews[USER_ID][reviews[USER_NAME].str.casefold() == wanted.casefold()].unique()
    if len(namesakes) > 1:
        raise UserError(f"Several reviewers are called “{wanted}”. Give one of their ids: {', '.join(namesakes[:10])}.")
    if not len(namesakes):
        raise UserError(f"This analysis has no reviewer “{wanted}”.")
    return str(namesakes[0])


def erase(ledger: Ledger, rows: Collection[int], marks: Marks) -> Erasure:
    """Remove every version of these reviews, which are all of one reviewer's, and every other trace of them."""
    versions = oldest_first(ledger).sort_index()
    theirs = versions[versions[ROW].isin(rows)]
    if len(theirs) == len(versions):
        raise UserError("That would leave no review at all. Delete the analysis instead.")
    others = versions.drop(theirs.index)
    ids = theirs[USER_ID].dropna().drop_duplicates()
    links = pd.Series(same_guests(versions), dtype="str")
    aliases = pd.Series([*links.index[links.isin(ids)], *links[links.index.isin(ids)]], dtype="str")
    ids = pd.concat([ids, aliases]).loc[lambda ids: ~ids.isin(others[USER_ID])]
    names = theirs[USER_NAME].loc[lambda names: ~names.isin(others[USER_NAME])]  # a namesake must stay
    signs = {"user": ids, "name": names, **_signs(theirs)}

    gone = ledger.sightings["version"].isin(theirs.index)
    counts = ledger.sightings["addition"][gone].value_counts()
    additions = [
        addition.model_copy(
            update={
                "erased": addition.erased + int(counts.get(addition.number, 0)),
                "report": _with_erased(addition.report, int(counts.get(addition.number, 0))),
            }
        )
        for addition in ledger.additions
    ]
    traces = _traces(theirs.assign(**{USER_NAME: names}), ids)
    mentioned = [not traces.isdisjoint(cells) or _in_line(cells, traces) for cells in _cells_of(ledger.set_aside)]
    if any(mentioned):
        additions = [each.model_copy(update={"report": without_samples(each.report)}) for each in additions]
    set_aside = ledger.set_aside[~pd.Series(mentioned, ledger.set_aside.index, bool)]
    return Erasure(
        replace(ledger.keeping(~gone), additions=additions, set_aside=set_aside),
        sorted({*rows, *ledger.versions[ROW][theirs.index].tolist()}),
        ids.tolist(),
        {mark for kind, values in signs.items() for mark in marks.of(kind, values).dropna()},
    )


def without_erased(export: Dataset, marks: Marks) -> tuple[Dataset, set[str]]:
    """The export without what erased reviewers wrote, and marks for the new ids and reviews under which they came."""
    if not marks.hashes:
        return export, set()
    reviews = conform(export.reviews, REVIEW_TYPES)
    signs, user = _signs(reviews), reviews[USER_ID]
    only_named = reviews[USER_NAME].isna() | (user == reviews[USER_NAME])
    same_visit, same_text = marks.cover("visit", signs["visit"]), marks.cover("text", signs["text"])
    counted = signs["review"].str.fullmatch(_ROW_COUNTER, na=False)
    theirs = (
        marks.cover("user", user)
        | marks.cover("user", reviews[USER_NAME])
        | (only_named & marks.cover("name", user))
        | (marks.cover("review", signs["review"]) & (~counted | same_visit | same_text))
        | (same_text & (user.isna() | same_visit))
        | (user.isna() & same_visit & ~signs["visit"].where(user.isna()).duplicated())
    )
    theirs |= user.isin(user[theirs & ~only_named].dropna())
    found = reviews[theirs]
    traces = _traces(found, found[USER_ID])

    def mentions(cells: list[str]) -> bool:
        values = pd.Series(cells, dtype="str")
        marked = any(marks.cover(kind, values).any() for kind in ("user", "name", "review"))
        return marked or not traces.isdisjoint(cells) or _in_line(cells, traces)

    mentioned = pd.Series([*map(mentions, _cells_of(export.set_aside))], export.set_aside.index, bool)
    if not theirs.any() and not mentioned.any():
        return export, set()
    kept = Dataset(
        export.reviews[~theirs.to_numpy()].reset_index(drop=True),
        export.venues,
        export.set_aside[~mentioned],
        without_samples(_with_erased(export.report, len(found))),
    )
    more = {"user": found[USER_ID][~only_named], **_signs(found)}
    return kept, {mark for kind, values in more.items() for mark in marks.of(kind, values).dropna()} - marks.hashes


def without_samples(report: Report) -> Report:
    """Samples and examples are cut and reworded, so it cannot be told whose they are."""
    layouts = [
        layout.model_copy(update={"columns": [each.model_copy(update={"samples": []}) for each in layout.columns]})
        for layout in report.layouts
    ]
    notes = [_QUOTED.sub(", such as that on line", note) for note in report.notes]
    return report.model_copy(update={"layouts": layouts, "notes": notes})


def _with_erased(report: Report, count: int) -> Report:
    """Erased rows count as set aside, although nothing of them is kept."""
    counts = {"kept": report.kept - count, "set_aside": report.set_aside + count}
    return without_samples(report).model_copy(update=counts) if count else report


def _signs(reviews: pd.DataFrame) -> dict[str, pd.Series]:
    """What a review is known by in an export that does not say who wrote it."""
    words, day = wording(reviews[TEXT]), reviews[DATE].dt.strftime("%Y-%m-%d")
    place = reviews[VENUE_ID].where(words.isna(), "")
    return {
        "review": site_ids(reviews),
        "text": words.where(reviews[TEXT].str.len() >= TELLING_CHARACTERS),
        "visit": day.astype("str") + " " + reviews[RATING].astype("str").fillna("") + " " + words.fillna(place),
    }


def _traces(reviews: pd.DataFrame, ids: pd.Series) -> set[str]:
    texts = pd.concat([reviews[TEXT], reviews[HEADLINE], reviews[REPLY]])
    own = [ids, reviews[USER_NAME], site_ids(reviews[[REVIEW_ID]]), texts[texts.str.len() >= TELLING_CHARACTERS]]
    return {*pd.concat(own).dropna()}


def _in_line(cells: list[str], traces: set[str]) -> bool:
    """A row that could not be cut into cells is kept as one."""
    return len(cells) == 1 and any(re.search(rf"(?<!\w){re.escape(trace)}(?!\w)", cells[0]) for trace in traces)


def _cells_of(set_aside: pd.DataFrame) -> list[list[str]]:
    rows = (json.loads(values).values() for values in set_aside["values"])
    return [[str(cell).strip() for cell in cells if cell is not None] for cells in rows]

"""Which reviews of an export are known already, although its layout differs or they have been edited.

Reviews are paired one to one, in passes from the surest sign to the weakest. A column that either side lacks
neither proves nor forbids anything.
"""

from bisect import bisect_left
from collections import defaultdict, namedtuple
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import repeat
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array
from rapidfuzz import fuzz

from engine.columns import DATE, DATE_PRECISION, RATING, REVIEW_ID, ROW, SOURCE, TEXT, USER_ID, USER_NAME, VENUE_ID
from engine.ingest.sameness import DAY, drift, moments, site_ids, telling
from engine.ingest.values.strings import is_in, replace
from engine.ingest.venue_keys import UNNAMED

NEW = -1
COMPARED = [REVIEW_ID, USER_ID, USER_NAME, VENUE_ID, RATING, TEXT, DATE, DATE_PRECISION, SOURCE]
TEXTLESS = "textless"  # whether a known review came in an export that had no texts

_OPENING = 30  # letters
_ALIKE = 70  # of 100
_MOST = 0.8

_KEYS = ("serial", "id", "venue", "user", "name", "rating", "text", "opening", "time", "day")
_Review = namedtuple("_Review", "row id venue user account named name text telling day timed source")

Accept = Callable[[Any, Any], bool]
Sides = tuple[Any, Any]  # a mask of the known reviews, and one of the new


class Proof(IntEnum):
    """What a pair needs before it is believed."""

    NOTHING = 0
    OVERLAP = 1  # the exports share other reviews, or most of those in the days that both cover
    SURE_PAIR = 2  # they share a review beyond doubt, or all their reviews


def match(known: pd.DataFrame, new: pd.DataFrame, *, surely: bool = False) -> NDArray[np.int64]:
    """The `row` in `known` of each review of `new`, or NEW. `known` may hold several versions of a row.

    With `surely`, only pairs that need no further proof count.
    """
    if known.empty or new.empty:
        return np.full(len(new), NEW)
    pairing = _Pairing(_described(known), _described(new.assign(**{ROW: np.arange(len(new))})))
    pairing.by_id()
    pairing.by_content(["venue"], (True, True))
    for sides in ((pairing.old["venue"].isna(), True), (True, pairing.new["venue"].isna())):
        if all(np.any(side) for side in sides):
            pairing.by_content([], sides)
    pairing.under_other_names()
    return pairing.believed(surely=surely)


def wording(texts: pd.Series) -> pd.Series:
    """Texts as they are compared: exports differ in case, spacing and punctuation."""
    letters = replace(texts.str.lower(), r"[^\pL\pN]+", "")
    return letters.mask(letters == "", texts)


def _described(reviews: pd.DataFrame) -> pd.DataFrame:
    reviews = reviews.reset_index(drop=True)
    return pd.DataFrame(
        {
            "row": reviews[ROW],
            "serial": reviews[REVIEW_ID],
            "id": site_ids(reviews),
            "venue": reviews[VENUE_ID].mask(reviews[VENUE_ID] == UNNAMED),
            "user": reviews[USER_ID],
            "account": reviews[USER_ID].mask(reviews[USER_ID] == reviews[USER_NAME]),
            "named": reviews[USER_NAME].notna(),
            "name": reviews[USER_NAME].fillna(reviews[USER_ID]),
            "rating": reviews[RATING].round(2),
            "text": reviews[TEXT],
            "telling": telling(reviews),
            "textless": reviews.get(TEXTLESS, reviews[TEXT].isna().all()),
            **moments(reviews),
            "drift": drift(reviews),
            "source": reviews[SOURCE].str.lower(),
        }
    )


def _worded(described: pd.DataFrame) -> pd.DataFrame:
    text = wording(described["text"])
    opening = text.str.slice(0, _OPENING).where(text.str.len() >= _OPENING)
    return described.assign(text=text, opening=opening).sort_values("time", kind="stable")


class _Pairing:
    def __init__(self, old: pd.DataFrame, new: pd.DataFrame) -> None:
        self.old, self.new = old, new
        self._taken = np.zeros(old["row"].max() + 1, bool)
        self.found = np.full(len(new), NEW)
        self.needs = np.zeros(len(new), int)
        self.shared = {name: is_in(new[name].dropna(), old[name]).any() for name in ("id", "account", "name")}
        self._period = old["time"].min(), _last_moment(old)
        self.old, self.new = _worded(old[self._within_reach()]), _worded(new)
        self._sides = _Side.both(self.old, self.new)

    def _within_reach(self) -> pd.Series:
        """The known reviews that some pass could pair. A week's export reaches few of a million."""
        old, new = self.old, self.new
        same_venue, same_guest = is_in(old["venue"], new["venue"]), np.zeros(len(old), bool)
        for who, (ours, theirs) in self._ways_to_compare_guests():
            if np.any(theirs):
                same_guest |= ours & is_in(old[who[0]], new[who[0]]) if who else ours
        reach = (same_venue | old["venue"].isna() | new["venue"].isna().any()) & same_guest
        renamed = not (self.shared["name"] or self.shared["account"])
        return reach | (same_venue & renamed) | is_in(old["serial"], new["serial"].dropna())

    def by_id(self) -> None:
        key = "serial" if self._serials_are_ids() else "id"
        self._pair([key, "venue", "user", "text"], self._having(key))
        single = self.new[key].notna() & ~self.new[key].duplicated(keep=False)
        self._pair([key], (True, single), _confirms_id)

    def by_content(self, place: list[str], sides: Sides) -> None:
        weak = Proof.OVERLAP if place else Proof.SURE_PAIR
        guests = [(place + who, _both(sides, these), bool(who)) for who, these in self._ways_to_compare_guests()]
        dated, telling = self._having("time"), (self.old["telling"], self.new["telling"])
        no_clash = self._no_clash

        def same_day(old: Any, new: Any) -> bool:
            return not (old.timed and new.timed) and no_clash(old, new)

        for keys, among, signed in guests:
            told = self._same_account if signed else no_clash
            self._pair([*keys, "text", "rating", "time"], _both(among, telling), told)
            for when, accept in (("time", no_clash), ("day", same_day)):
                needs = Proof.NOTHING if signed else weak
                self._pair([*keys, "text", "rating", when], _both(among, dated), accept, needs)
        for keys, among, signed in guests:
            self._pair([*keys, "text", "rating"], _both(among, telling), self._same_account if signed else no_clash)
            self._pair([*keys, "text"], _both(among, telling), no_clash)
            self._pair([*keys, "opening"], _both(among, self._having("opening")), self._continued, near=not signed)
        for keys, among, signed in guests:
            self._drifted(keys, among, weak, signed=signed)
        for keys, among, signed in guests:
            self._edited(keys, _both(among, dated), weak, signed=signed)

    def under_other_names(self) -> None:
        """Two scrapers may call every guest something else. Several whole reviews in common show it."""
        if self.shared["name"] or self.shared["account"]:
            return
        before = self.found.copy()
        self._pair(["venue", "text", "rating", "day"], (self.old["telling"], self.new["telling"]), _one_site)
        if self.new["text"][(self.found != before)[self.new["row"]]].nunique() < 3:
            self.found = before

    def believed(self, *, surely: bool) -> NDArray[np.int64]:
        paired = self.found != NEW
        if surely:
            return np.where(self.needs == Proof.NOTHING, self.found, NEW)
        if (paired & (self.needs == Proof.NOTHING)).any() or paired.all():
            return self.found
        covered = paired[self.new["row"][self.new["time"].between(*self._period)]]
        overlaps = len(covered) and covered.mean() >= _MOST
        return np.where(overlaps & (self.needs == Proof.OVERLAP), self.found, NEW)

    def _drifted(self, keys: list[str], among: Sides, weak: Proof, *, signed: bool) -> None:
        """The same review, with a date that was counted back from another day, or without some of its columns."""
        old, new = self.old, self.new
        if not self._any_left(among):
            return
        # What was written after the other export's last review cannot be in it.
        in_time = _both(
            among,
            (~(old["time"] - old["drift"] > _last_moment(new)), ~(new["time"] - new["drift"] > self._period[1])),
        )
        for content, lacking in (
            (["text", "rating"], [(True, True)]),
            (["rating"], [(old["textless"], True), (True, new["textless"])]),
            (["text"], [(old["rating"].isna(), new["text"].notna()), (old["text"].notna(), new["rating"].isna())]),
        ):
            for sides in (_both(in_time, each) for each in lacking):
                dated = _both(sides, self._having("time"))
                self._pair([*keys, *content, "day"], dated, self._no_clash, weak)
                self._pair([*keys, *content], dated, self._no_clash, weak, near=True, leeway=DAY * signed)
                for undated in ((old["time"].isna(), True), (True, new["time"].isna())):
                    needs = Proof.NOTHING if signed else Proof.SURE_PAIR
                    self._pair([*keys, *content], _both(sides, undated), self._no_clash, needs)

    def _edited(self, keys: list[str], among: Sides, weak: Proof, *, signed: bool) -> None:
        """Other stars or words, from the same guest on the same day, or from anyone in the same minute."""

        def possible(old: Any, new: Any) -> bool:
            return _one_site(old, new) and self._no_clash(old, new)

        def alike(old: Any, new: Any) -> bool:
            return possible(old, new) and fuzz.partial_ratio(old.text, new.text) >= _ALIKE

        def not_two_visits(old: Any, new: Any) -> bool:
            return possible(old, new) and not (old.timed and new.timed)

        timed = _both(among, (self.old["timed"], self.new["timed"]))
        self._pair([*keys, "time"], timed, possible, Proof.NOTHING if signed else Proof.SURE_PAIR)
        if signed:
            self._pair(keys, _both(among, self._having("text")), alike, weak, near=True)
            exact = _both(among, (self.old["drift"] == 0, self.new["drift"] == 0))
            self._pair([*keys, "day"], exact, not_two_visits, weak)

    def _ways_to_compare_guests(self) -> Iterator[tuple[list[str], Sides]]:
        """By id, by name, and not at all where the two sides have nothing to compare."""
        old, new = self.old, self.new
        yield ["user"], self._having("user")
        yield ["name"], self._having("name")
        yield [], (old["user"].isna(), True)
        yield [], (old["user"].notna(), new["user"].isna())
        yield [], (old["named"] & old["account"].isna(), ~new["named"] & new["account"].notna())
        yield [], (~old["named"] & old["account"].notna(), new["named"] & new["account"].isna())

    def _serials_are_ids(self) -> bool:
        """Short numbers are ids where those that both sides have belong to the same reviews."""
        old, new = (side[side["serial"].notna() & side["id"].isna()] for side in (self.old, self.new))
        both = old.drop_duplicates("serial").merge(new.drop_duplicates("serial"), on="serial")
        agreeing = (both["text_x"] == both["text_y"]) | (
            (both["name_x"] == both["name_y"]) & (both["day_x"] == both["day_y"])
        )
        return bool(agreeing.sum() >= 3 and agreeing.mean() >= _MOST)

    def _clash(self, column: str, old: Any, new: Any) -> bool:
        """Whether two ids differ although they are of one kind. Two scrapers' ids for one thing differ too."""
        one, other = getattr(old, column), getattr(new, column)
        if not isinstance(one, str) or not isinstance(other, str) or one == other:
            return False
        return bool(self.shared[column]) or len(one) == len(other)

    def _same_account(self, old: Any, new: Any) -> bool:
        return not (old.named and new.named and self._clash("account", old, new))

    def _no_clash(self, old: Any, new: Any) -> bool:
        recognisable = old.telling or old.name == new.name
        return (
            self._same_account(old, new) and not self._clash("id", old, new) and (recognisable or _one_site(old, new))
        )

    def _continued(self, old: Any, new: Any) -> bool:
        """One text is the other cut short, or with an update at its end."""
        return (old.text.startswith(new.text) or new.text.startswith(old.text)) and self._no_clash(old, new)

    def _any_left(self, sides: Sides) -> bool:
        ours, theirs = self._sides
        return bool(np.any(sides[0] & ~self._taken[ours.rows]) and np.any(sides[1] & (self.found[theirs.rows] == NEW)))

    def _having(self, column: str) -> Sides:
        return self.old[column].notna(), self.new[column].notna()

    def _pair(
        self,
        keys: Sequence[str],
        sides: Sides,
        accept: Accept = lambda old, new: True,
        needs: Proof = Proof.NOTHING,
        *,
        near: bool = False,
        leeway: float = 0,
    ) -> None:
        """Pair unpaired reviews that agree in `keys`, the earliest first. With `near`, their dates must agree too."""
        (ours, theirs), (old, new) = self._sides, (np.asarray(side) for side in sides)
        new = np.flatnonzero(new & (self.found[theirs.rows] == NEW))
        old = np.flatnonzero(old & ~self._taken[ours.rows]) if len(new) else new
        if not len(old):
            return
        old_keys, new_keys = ours.keys(keys, old), theirs.keys(keys, new)
        # Within a key, the candidates of one precision are in order of time, so those in reach lie side by side.
        candidates: dict[int, dict[float, list[tuple[float, Any]]]] = defaultdict(lambda: defaultdict(list))
        for key, at, reach, review in ours.listed(old, old_keys, new_keys, near=near):
            candidates[key][reach].append((at, review))
        for key, at, own_reach, review in theirs.listed(new, new_keys, old_keys, near=near):
            for reach, group in sorted(candidates[key].items()):
                if partner := self._first(group, at, max(reach, own_reach, leeway), review, accept):
                    self.found[review.row], self.needs[review.row], self._taken[partner.row] = partner.row, needs, True
                    break

    def _first(self, group: list[tuple[float, Any]], at: float, reach: float, review: Any, accept: Accept) -> Any:
        """Take from `group` the earliest free candidate within `reach` of `at` that is accepted."""
        for place in range(bisect_left(group, at - reach, key=itemgetter(0)), len(group)):
            time, candidate = group[place]
            if time > at + reach:
                break
            if not self._taken[candidate.row] and accept(candidate, review):
                return group.pop(place)[1]
        return None


class _Side:
    """Described reviews as arrays, since there are many passes and most find nothing."""

    def __init__(self, reviews: pd.DataFrame, codes: dict[str, NDArray[np.uint64]]) -> None:
        self.rows, self._codes = reviews["row"].to_numpy(), codes
        self._columns = {name: reviews[name].to_numpy() for name in _Review._fields}
        self._at = reviews["day"].fillna(0).to_numpy() * DAY
        self._reach = reviews["drift"].mask(reviews["day"].isna(), np.inf).to_numpy()

    @classmethod
    def both(cls, old: pd.DataFrame, new: pd.DataFrame) -> tuple["_Side", "_Side"]:
        """Equal values, and so nulls, get equal codes on the two sides."""
        codes = {name: hash_array(pd.factorize(pd.concat([old[name], new[name]]))[0]) for name in _KEYS}
        ours, theirs = ({name: each[part] for name, each in codes.items()} for part in np.s_[: len(old), len(old) :])
        return cls(old, ours), cls(new, theirs)

    def keys(self, names: Sequence[str], places: NDArray[np.intp]) -> NDArray[np.uint64]:
        keys = np.zeros(len(places), np.uint64)
        for name in names:
            keys = keys * np.uint64(1_000_003) + self._codes[name][places]
        return keys

    def listed(
        self, places: NDArray[np.intp], keys: NDArray[np.uint64], wanted: NDArray[np.uint64], *, near: bool
    ) -> Iterator[tuple[int, float, float, Any]]:
        """The key, time, reach and values of each review at `places` whose key is `wanted`."""
        common = pd.Index(keys).isin(wanted)
        places = places[common]
        when = (self._at[places].tolist(), self._reach[places].tolist()) if near else (repeat(0.0), repeat(np.inf))
        reviews = map(_Review, *(column[places].tolist() for column in self._columns.values()))
        return zip(keys[common].tolist(), *when, reviews, strict=False)


def _last_moment(reviews: pd.DataFrame) -> float:
    """The latest that any of them can have been written. A month alone is stored as its first day."""
    return float(((reviews["day"] + 1) * DAY - 1 + reviews["drift"].clip(upper=31 * DAY)).max())


def _both(one: Sides, other: Sides) -> Sides:
    return np.asarray(one[0]) & np.asarray(other[0]), np.asarray(one[1]) & np.asarray(other[1])


def _one_site(old: Any, new: Any) -> bool:
    return pd.isna(old.source) or pd.isna(new.source) or old.source == new.source


def _confirms_id(old: Any, new: Any) -> bool:
    """An id needs a second sign: two sites, or two scrapers, may give the same number."""
    same_guest = old.user == new.user or old.name == new.name
    signs = (old.venue == new.venue) + same_guest + (old.text == new.text) + (old.day == new.day)
    same_place = old.venue == new.venue or pd.isna(old.venue) or pd.isna(new.venue)
    return bool(signs >= 2 or (same_place and (same_guest or pd.isna(old.user) or pd.isna(new.user))))

"""Which reviews a figure is about. A figure and its evidence take the same scope, so they cannot disagree.

A scope has three parts. The filters are the open analysis' own, and make the view `kept`. A `Scope` narrows that
view to some restaurants and a period:

    scope = Scope.of("v01", recent(analysis))
    scope.query(analysis, "SELECT count(*) FROM kept")      # a figure
    Search(scope=scope, theme="service", tone=-1)           # the reviews behind one
"""

import re
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from engine.cuisines import CUISINES
from engine.periods import Period
from engine.source import Source
from engine.venue_groups import OWN_GROUP, groups

NARROWED = re.compile(r"\b(?:kept|kept_totals|filtered)\b")  # the views that filters and scopes narrow
_LEADING_WITH = re.compile(r"\s*WITH\b", re.IGNORECASE)


@dataclass(frozen=True)
class Scope:
    venue_ids: tuple[str, ...] | None = None  # None for all restaurants
    period: Period | None = None  # None for all dates, and for reviews without one
    others: bool = False  # every restaurant but those of `venue_ids`

    @classmethod
    def of(cls, venue_id: str | None, period: Period | None = None) -> Self:
        """One restaurant, or with None all of them."""
        return cls(None if venue_id is None else (venue_id,), period)

    @property
    def venue_id(self) -> str | None:
        """Its restaurant, if it is about exactly one."""
        return self.venue_ids[0] if self.venue_ids and len(self.venue_ids) == 1 and not self.others else None

    @property
    def rest(self) -> Self:
        """The other restaurants over the same dates. For the analyst's own, that is the market."""
        return replace(self, venue_ids=self.venue_ids or (), others=self.venue_ids is not None and not self.others)

    @property
    def everywhere(self) -> Self:
        """All restaurants over the same dates."""
        return type(self)(period=self.period)

    def during(self, period: Period | None) -> Self:
        return replace(self, period=period)

    @property
    def dates(self) -> str:
        """Its period, for a caption."""
        return str(self.period or "all dates")

    def holds(self, venue_ids: pd.Series) -> pd.Series:
        """Which of these restaurants it is about."""
        if self.venue_ids is None:
            return pd.Series(True, venue_ids.index)
        return venue_ids.isin(self.venue_ids) != self.others

    @property
    def condition(self) -> tuple[str, dict[str, object]]:
        """SQL over `venue_id`, `date` and `date_precision`, and the values that it binds."""
        dates = self.period.condition if self.period else "true"
        if not self.venue_ids:
            return dates if self.venue_ids is None or self.others else "false", {}
        if self.venue_id is not None:
            return f"{dates} AND venue_id = $scope_venues", {"scope_venues": self.venue_id}
        among = f"venue_id {'NOT ' * self.others}IN (SELECT unnest($scope_venues::VARCHAR[]))"
        return f"{dates} AND {among}", {"scope_venues": list(self.venue_ids)}

    def query(self, source: Source, sql: str, /, **parameters: object) -> pd.DataFrame:
        """As `source.query`, with the NARROWED views cut to this scope."""
        if self.period is None and self.venue_ids is None:
            return source.query(sql, **parameters)
        condition, bound = self.condition
        parameters |= bound
        narrowed = ", ".join(
            f"{view} AS NOT MATERIALIZED (FROM main.{view} WHERE {condition})"
            for view in sorted(set(NARROWED.findall(sql)))
        )
        own = _LEADING_WITH.match(sql)
        return source.query(f"WITH {narrowed}{',' + sql[own.end() :] if own else ' ' + sql}", **parameters)


ALL = Scope()


def focus(source: Source) -> Scope:
    """What findings and reports are about: "My restaurants" if the filters leave any of them, else all restaurants."""
    if own := groups(source).get(OWN_GROUP):
        left = Scope(tuple(own)).query(source, "SELECT DISTINCT venue_id FROM kept ORDER BY 1")["venue_id"]
        return Scope(tuple(left)) if len(left) else ALL
    return ALL


def of_cuisine(source: Source, cuisine: str) -> Scope:
    """The restaurants that list this cuisine, first or not."""
    found = source.query(f"SELECT venue_id FROM {CUISINES} WHERE cuisine = $cuisine ORDER BY 1", cuisine=cuisine)
    return Scope(tuple(found["venue_id"]))

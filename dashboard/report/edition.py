"""Whom and when a report is about, and the figures that all its forms share."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, Self

import pandas as pd

from dashboard.cache import CachedViewedAnalysis
from dashboard.wording import counted
from engine.analysis.analysis import Analysis
from engine.analysis.sharing.choices import Shown, read_sharing
from engine.analysis.sharing.viewing import ViewedAnalysis
from engine.clock import RECENT_MONTHS, clock, recent
from engine.errors import UserError
from engine.insights.actions.verdicts import Verdict, verdicts
from engine.insights.dishes import mentions
from engine.insights.inbox import lists
from engine.insights.problems.ranking import problems
from engine.insights.problems.window import lately
from engine.insights.restaurants import ratings
from engine.insights.restaurants.changes import Changes, changes, latest_changes
from engine.insights.restaurants.earlier import Earlier, earlier, shares_a_year_earlier
from engine.insights.restaurants.venues import league
from engine.insights.scope import ALL, Scope, focus
from engine.periods import Comparison, Period

_SHORT_DAYS = 31  # so short a period says too little to be the yardstick of the next
_HALF_YEAR, _SHORT_MONTHS, _LONG_MONTHS = 180, 15, 36
_FEWEST_DISHES, _FEWEST_RATINGS = 6, 3


@dataclass(frozen=True)
class Edition:
    """`filtered` is what the pages show when filtered to the chosen period. `source` has the other dates too."""

    filtered: Analysis
    source: Analysis
    scope: Scope  # its period is the chosen one, or else the pages' own
    shown: Shown

    @classmethod
    def of(cls, analysis: Analysis, *, period: Period | None = None, venue_ids: tuple[str, ...] = ()) -> Self:
        """By default of "My restaurants", or else of all, over the dates that the analysis is filtered to."""
        shown = analysis.shown if isinstance(analysis, ViewedAnalysis) else read_sharing(analysis.root).shown
        undated = replace(analysis.only, period=None, first_day=None, last_day=None)
        only = replace(undated, period=period) if period else analysis.only
        source = CachedViewedAnalysis(analysis.root, undated, shown=shown)
        filtered = source if only == undated else CachedViewedAnalysis(analysis.root, only, shown=shown)
        left = source.query("SELECT DISTINCT venue_id FROM kept LIMIT 2")["venue_id"]
        if left.empty:
            raise UserError("No review is left by the filters and the screening.")
        scope = Scope(venue_ids) if venue_ids else Scope.of(left[0]) if len(left) == 1 else focus(source)
        return cls(filtered, source, scope.during(period or recent(filtered)), shown)

    def at(self, venue_id: str) -> Self:
        return replace(self, scope=Scope.of(venue_id, self.period))

    @property
    def period(self) -> Period | None:
        return self.scope.period

    @property
    def chosen(self) -> bool:
        """Whether the period was asked for."""
        return bool(self.filtered.only.days)

    @cached_property
    def venues(self) -> pd.DataFrame:
        """The `league` of all dates, by `venue_id`."""
        return league(self.source).set_index("venue_id")

    @cached_property
    def subject(self) -> str:
        """Whom it is about, for the middle of a sentence."""
        if self.scope.venue_id:
            return self.label(self.scope.venue_id)
        n = int(self.scope.holds(self.venues.index.to_series()).sum())
        whose = (
            "all"
            if self.scope.venue_ids is None
            else "your"
            if self.scope.during(None) == focus(self.source)
            else "the"
        )
        return "both restaurants" if (whose, n) == ("all", 2) else f"{whose} {counted(n, 'restaurant')}"

    def label(self, venue_id: str) -> str:
        return str(self.venues["label"].get(venue_id, venue_id))

    @cached_property
    def totals(self) -> ratings.Totals:
        return ratings.totals(self.source, self.scope)

    def require_reviews(self) -> None:
        if not self.totals.reviews:
            raise UserError(f"There is no review of {self.subject} from {self.scope.dates}. Choose another period.")

    @cached_property
    def others(self) -> ratings.Totals:
        return ratings.totals(self.source, self.scope.rest)

    @cached_property
    def earlier(self) -> list[Earlier]:
        return earlier(self.source, self.scope)

    @cached_property
    def judged(self) -> Scope:
        """The scope of its problems and praise. A period that ends today and shows none gives way to the pages' own."""
        usual, now = lately(self.source, self.scope), clock(self.source)
        if not (self.chosen and self.period and now):
            return usual
        wider = self.period.last == now.today and (usual.period is None or usual.period.days > self.period.days)
        return usual if wider and not problems(self.source, self.scope, 1) else self.scope

    @cached_property
    def year_earlier(self) -> dict[str, float]:
        """Each point's share, where `judged` is shorter than a year."""
        return shares_a_year_earlier(self.source, self.judged) if self.source.has("points") else {}

    @cached_property
    def dishes(self) -> tuple[pd.DataFrame, Scope] | None:
        """Their scores, and the scope of those: that of the problems or, if it ranks too few, three years."""
        if not self.source.ran("food"):
            return None
        scope = self.judged
        scored = mentions.scores(self.source, mentions.Selection(scope=scope))
        if scope.period and scored["ranked"].sum() < _FEWEST_DISHES:
            wider = Period.ending(scope.period.last, months=_LONG_MONTHS)
            scope = scope.during(max(scope.period, wider, key=lambda period: period.days))
            scored = mentions.scores(self.source, mentions.Selection(scope=scope))
        return scored, scope

    @cached_property
    def changes(self) -> Changes | None:
        """Of all restaurants, as Needs attention has them for a period of this length."""
        now = clock(self.source)
        if not (self.period and now):
            return None
        if self.period == now.last(months=RECENT_MONTHS):
            return latest_changes(self.source)
        year_before = Period.ending(self.period.first - timedelta(1), months=RECENT_MONTHS)
        before = year_before if self.period.days <= _SHORT_DAYS else self.period.previous
        return changes(self.source, Comparison(before, self.period))

    @property
    def moves(self) -> list[dict[Any, Any]]:
        """The proven changes of its restaurants, the worst first."""
        if self.changes is None:
            return []
        moves = self.changes.moves
        return moves[self.scope.holds(moves["venue_id"])].to_dict("records")

    @cached_property
    def incidents(self) -> tuple[pd.DataFrame, Scope]:
        """The sure ones, the open ones first, and their scope. Without a chosen period, only the recent ones."""
        scope = self.scope if self.chosen else self.scope.during(lists.recent_incidents(self.source, self.scope)[1])
        found = lists.incidents(self.source, lists.Tray(scope))
        return found[found["sure"]].sort_values("handled", kind="stable"), scope

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Of the actions taken by the end of a chosen period, the latest first."""
        found = verdicts(self.source, self.scope)
        return [each for each in found if not (self.chosen and self.period) or each.action.day <= self.period.last]

    def over_time(self, scope: Scope) -> tuple[pd.DataFrame, ratings.Grain]:
        """The stars up to the end of its period, in steps that suit its own restaurants. Thin steps are left out."""
        now = clock(self.source)
        last = self.period.last if self.period else now.today if now else date.today()
        short = self.period and self.period.days < _HALF_YEAR
        charted = Period.ending(last, months=_SHORT_MONTHS if short else _LONG_MONTHS)
        grain = ratings.time_grain(self.source, self.scope.during(charted))
        whole = scope.during(Period(date.min, last, literal=True))
        if grain == "month" and not short and now and now.span.days > _SHORT_MONTHS * 31:
            grain = "quarter"
        steps = ratings.over_time(self.source, grain, whole)
        return steps[(steps["last_day"] >= pd.Timestamp(charted.first)) & (steps["rated"] >= _FEWEST_RATINGS)], grain

    @property
    def caveats(self) -> list[str]:
        said = ["All of it is invented."] * self.source.manifest.invented
        said += ["Only the reviews that passed the dashboard's filters."] * bool(self.source.only)
        if not self.source.has("points"):
            said += ["Problems and praise are named once the analysis is updated."] * self.source.has("text_lengths")
        return said

    @property
    def is_everyone(self) -> bool:
        return self.scope.during(None) == ALL

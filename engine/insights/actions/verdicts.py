"""An action's verdict: its complaint before and after, at the restaurant and at the others."""

from dataclasses import dataclass, replace
from datetime import timedelta

import pandas as pd
from dateutil.relativedelta import relativedelta

from engine.clock import Clock, clock
from engine.errors import CannotRun
from engine.insights.actions.effect import Count, Counts, Effect, effect
from engine.insights.actions.records import Action, actions
from engine.insights.reviews.search import Search
from engine.insights.scope import ALL, Scope
from engine.periods import Period
from engine.sentiment.incidents import counted
from engine.source import Source

RUN_UP_MONTHS, BEFORE_MONTHS, EARLIER_MONTHS, MOST_MONTHS = 3, 12, 24, 24
ENOUGH_REVIEWS = 60  # in 12 months; with fewer, a period runs for 24
_DAY = timedelta(1)


@dataclass(frozen=True)
class Verdict:
    """`own` and `others` count the reviews with words, and those among them that make the action's point.

    `after` is None until reviews reach the action's day.
    """

    action: Action
    before: Period
    run_up: Period
    after: Period | None
    own: Counts
    others: Counts
    effect: Effect

    def evidence(self, period: Period) -> Search:
        """The complaints that were counted in `before` or in `after`."""
        return Search(scope=Scope.of(self.action.venue_id, period), point=self.action.point)


def why_no_verdict(source: Source) -> str | None:
    if not source.has("text_lengths"):
        return "Actions are judged on what guests write, and these reviews have no words, or have not been read yet."
    if not source.has("points"):
        return "Actions are judged on the points that guests make, which this analysis gains when it is next updated."
    return None if clock(source) else "The reviews have no dates, so none can be placed before or after an action."


def verdicts(source: Source, scope: Scope = ALL) -> list[Verdict]:
    """Of the actions at the scope's restaurants that the filters leave, the latest first. None if `why_no_verdict`."""
    recorded = shown(source, scope)
    return [verdict(source, action) for action in recorded] if recorded and not why_no_verdict(source) else []


def shown(source: Source, scope: Scope = ALL) -> list[Action]:
    """The scope's `actions`, without those at restaurants that have reviews, but none that pass the filters."""
    if not (recorded := actions(source, scope)):
        return []
    left, known = (
        set(source.query(f"SELECT DISTINCT venue_id FROM {view}")["venue_id"]) for view in ("kept", "reviews")
    )
    return [action for action in recorded if action.venue_id in left or action.venue_id not in known]


def verdict(source: Source, action: Action) -> Verdict:
    """No filter changes it. Restaurants that acted on the same point are not among the others."""
    if (reason := why_no_verdict(source)) or not (now := clock(source)):
        raise CannotRun(reason)
    before, run_up, after = _periods(source, action, now)
    earlier = replace(Period.ending(before.first - _DAY, months=EARLIER_MONTHS), event=action.day)
    places = {"run_up": run_up, "baseline": before, "earlier": earlier, "after": after}
    found = source.query(
        f"""
        SELECT venue_id = $venue AS own,
            CASE {" ".join(f"WHEN {period.condition} THEN '{name}'" for name, period in places.items())} END AS place,
            count(*) FILTER (row IN (SELECT row FROM {counted(action.point)})) AS complaints, count(*) AS reviews
        FROM {_counted(source)} WHERE date >= $first AND (own OR NOT list_contains($alike::VARCHAR[], venue_id))
        GROUP BY ALL HAVING place IS NOT NULL
        """,
        venue=action.venue_id,
        point=action.point,
        first=earlier.first,
        alike=sorted({each.venue_id for each in actions(source) if each.point == action.point}),
    )
    own, others = (
        Counts(**{place: Count(*count) for _, place, *count in found[found["own"] == side].itertuples(index=False)})
        for side in (True, False)
    )
    closed = after.last < now.today
    return Verdict(
        action, before, run_up, after if after.days > 0 else None, own, others, effect(own, others, closed=closed)
    )


def _periods(source: Source, action: Action, now: Clock) -> tuple[Period, Period, Period]:
    """Before, its run-up, and after. An action that is later than every review looks back from today."""
    day, eve = action.day, min(action.day - _DAY, now.today)
    befores = [replace(Period.ending(eve, months=months), event=day) for months in (BEFORE_MONTHS, MOST_MONTHS)]
    afters = [
        Period(day, min(day + relativedelta(months=months) - _DAY, now.today), day)
        for months in (BEFORE_MONTHS, MOST_MONTHS)
    ]
    first, n_before, n_after = source.query(
        f"""
        SELECT min(date) FILTER ({befores[1].condition}), count(*) FILTER ({befores[0].condition}),
            count(*) FILTER ({afters[0].condition})
        FROM {_counted(source)} WHERE venue_id = $venue
        """,
        venue=action.venue_id,
    ).iloc[0]
    run_up = Period.ending(eve, months=RUN_UP_MONTHS)
    if pd.notna(first):  # a short history keeps two thirds of its days as the baseline
        run_up = replace(run_up, first=max(run_up.first, eve - timedelta((eve - first.date()).days // 3)))
    return befores[bool(n_before < ENOUGH_REVIEWS)], replace(run_up, event=day), afters[bool(n_after < ENOUGH_REVIEWS)]


def _counted(source: Source) -> str:
    """The reviews with words that the screening keeps, whatever the filters."""
    screened = "ANTI JOIN left_out USING (row)" if source.has("left_out") else ""
    return f"(FROM reviews {screened} WHERE row IN (SELECT row FROM text_lengths) OR headline IS NOT NULL)"

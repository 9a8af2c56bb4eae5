"""The period that a report is asked for, from its name."""

import re
from datetime import date, timedelta

import pandas as pd

from engine.clock import Clock
from engine.errors import UserError
from engine.periods import Period

LENGTHS = {"week": {"days": 7}, "month": {"months": 1}, "quarter": {"months": 3}, "year": {"months": 12}}
_CALENDAR = re.compile(r"\d{4}(-\d\d|-?q[1-4])?")


def period_named(name: str, now: Clock | None) -> Period:
    """One of LENGTHS, which ends today; 2026, 2026-Q3 or 2026-09; or 2026-09-01..2026-09-15. None runs past today."""
    if now is None:
        raise UserError("These reviews have no dates, so no period can be chosen.")
    typed = name.strip().lower()
    if typed in LENGTHS:
        return now.last(**LENGTHS[typed])
    try:
        period = _between(typed)
    except ValueError:
        raise UserError(
            f"“{name}” is not a period. Give {', '.join(LENGTHS)}, or dates such as 2026, 2026-Q3, 2026-09 or "
            "2026-09-01..2026-09-15."
        ) from None
    if period.days < 1:
        raise UserError(f"The period “{name}” ends before it starts.")
    if not period.within(now.span):
        raise UserError(f"No review is from {period}. They run from {now.span}.")
    return Period(period.first, min(period.last, now.today))


def offered_periods(now: Clock) -> dict[str, Period]:
    """By label: those that end today, then the last whole month, quarter and year of the calendar."""
    labels = ("The last 7 days", "The last month", "The last 3 months", "The last 12 months")
    offered = {label: now.last(**length) for label, length in zip(labels, LENGTHS.values(), strict=True)}
    for unit, pattern in (("M", "%B %Y"), ("Q", "Q%q %Y"), ("Y", "%Y")):
        whole = pd.Period(now.today + timedelta(1), unit) - 1
        if (period := _days_of(whole)).within(now.span):
            offered[whole.strftime(pattern)] = period
    return offered


def _days_of(whole: pd.Period) -> Period:
    return Period(whole.start_time.date(), whole.end_time.date())


def _between(typed: str) -> Period:
    if _CALENDAR.fullmatch(typed):
        return _days_of(pd.Period(typed.upper()))
    first, last = (date.fromisoformat(day.strip()) for day in typed.split(".."))
    return Period(first, last)

"""A point's figures in plain text, for the pages and for what is sent from them."""

from collections.abc import Sequence

import pandas as pd

from dashboard.wording import day
from engine.insights.problems.shares import PointShare, percent
from engine.insights.problems.things import Named


def how_many(found: PointShare) -> str:
    return f"{found.reviews:,} of {found.read:,} reviews ({percent(found.share)})"


def elsewhere(found: PointShare) -> str:
    """It calls the share higher or lower only beyond chance. Empty without other restaurants."""
    if pd.isna(found.usual):
        return ""
    usual = percent(found.usual)
    if found.side > 0 and not usual[0].isdigit():
        return f"More than elsewhere, where it is {usual}."
    return {1: f"More than the {usual} elsewhere.", -1: f"Less than the {usual} elsewhere."}.get(
        found.side, f"Elsewhere: {usual}."
    )


def trend(found: PointShare) -> str:
    """It says up or down only beyond chance. Empty without an earlier period."""
    if found.eased:
        return "Rarer in the latest months."
    if pd.isna(found.before) or not found.scope.period:
        return ""
    years = found.scope.period.days / 365.25
    period = "period" if abs(years - round(years)) > 0.01 or years < 0.5 else "year"
    when = f"the {round(years)} years before" if period == "year" and years > 1.5 else f"the {period} before"
    before = percent(found.before)
    return {1: f"Up from {before} {when}.", -1: f"Down from {before} {when}."}.get(
        found.trend, f"{when.capitalize()}: {before}."
    )


def last_seen(found: PointShare) -> str:
    return "" if pd.isna(found.last_seen) else f"Last seen {day(found.last_seen, found.last_precision)}."


def their_stars(found: PointShare) -> str:
    return "" if pd.isna(found.rating) else f"They average {found.rating:.1f} stars."


def named(particulars: Sequence[Named]) -> str:
    return ", ".join(f"{each.name} ({len(each.rows):,})" for each in particulars)


def in_full(found: PointShare) -> str:
    parts = (f"{how_many(found)}.", elsewhere(found), trend(found), last_seen(found))
    return " ".join(filter(None, parts))

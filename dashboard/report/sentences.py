"""What the page, the deck and the digest say in the same words."""

from typing import Any, NamedTuple

import pandas as pd

from dashboard import wording
from dashboard.report.edition import Edition
from dashboard.report.quotes import line
from dashboard.wording import actions, counted, problems
from dashboard.wording.periods import reviews_and_stars
from engine.insights.actions.verdicts import Verdict
from engine.insights.problems.shares import PointShare, percent
from engine.insights.restaurants import ratings
from engine.periods import written

METHOD = (
    "A program finds complaints, praise and dishes in the text. It misreads some, so weigh the quotes. "
    "“Rose”, “fell”, “more than” and “up from” are said only where chance would rarely give such a gap."
)


class Column(NamedTuple):
    name: str
    dates: str
    totals: ratings.Totals


def side_by_side(edition: Edition) -> list[Column]:
    """The period, the earlier ones, and the other restaurants."""
    columns = [Column("This period" if edition.period else "All reviews", edition.scope.dates, edition.totals)]
    columns += [Column(each.name.capitalize(), str(each.period), each.totals) for each in edition.earlier]
    if edition.others.reviews:
        columns.append(Column(counted(edition.others.venues, "other restaurant"), edition.scope.dates, edition.others))
    return columns


def over_all_dates(edition: Edition) -> str:
    """What the pages open with."""
    return f"Over all dates: {reviews_and_stars(ratings.totals(edition.source, edition.scope.during(None)))}"


def figures(totals: ratings.Totals) -> dict[str, str]:
    """Under the names that the pages give them."""
    return {
        "Average stars": f"{totals.rating:.2f}" if totals.rated else "–",
        "Reviews": f"{totals.reviews:,}",
        "Unhappy": percent(totals.low_share) if totals.rated else "–",
    }


def incidents_headline(found: pd.DataFrame) -> str:
    unhandled = int((~found["handled"]).sum())
    if unhandled == len(found):
        return f"{counted(unhandled, 'incident')} not yet handled"
    rest = f"{unhandled:,} not yet handled" if unhandled else "handled" if len(found) == 1 else "all handled"
    return f"{counted(len(found), 'incident')}, {rest}"


def status(entry: Any, width: int) -> str:
    """Of a row of the inbox."""
    if not entry.handled:
        return "Open"
    when = "" if pd.isna(entry.handled_on) else f" {wording.day(entry.handled_on)}"
    return line(f"Handled{when}" + (f": {entry.note}" if pd.notna(entry.note) else ""), width)


def action_taken(verdict: Verdict, width: int) -> str:
    action = verdict.action
    return f"{action.label}, since {written(action.day)}" + (f" ({line(action.note, width)})" if action.note else "")


def action_result(verdict: Verdict) -> str:
    return f"{actions.headline(verdict)}. {actions.before_and_after(verdict)}"


def point_in_full(edition: Edition, found: PointShare) -> str:
    year = edition.year_earlier.get(found.point)
    return problems.in_full(found) + ("" if year is None else f" A year earlier: {percent(year)}.")


def dish_liked(dish: Any) -> str:
    return f"{dish.liked:.0%} of {dish.opinions:,} liked it"


def person_named(person: Any) -> str:
    """Of a row of `staff`."""
    said = [f"{name} in {n:,}" for name, n in (("praised", person.praised), ("faulted", person.faulted)) if n]
    return f"{', '.join(said)} of {counted(person.reviews, 'review')}"

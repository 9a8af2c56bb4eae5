"""What is new, as a few lines of plain text to paste into an e-mail."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date

import pandas as pd

from dashboard.report import sentences
from dashboard.report.edition import Edition
from dashboard.report.periods import period_named
from dashboard.report.quotes import line, quotes
from dashboard.wording import actions, counted
from dashboard.wording.periods import reviews_and_stars, stars_headline
from engine.clock import clock
from engine.insights.additions import latest_addition
from engine.insights.findings.moves import describe_move, headline_of_move
from engine.insights.inbox import lists
from engine.insights.inbox.marks import arrivals
from engine.insights.problems import ranking
from engine.insights.problems.staff import staff
from engine.insights.reviews.search import Search, count_found
from engine.periods import written
from engine.reader.points import POINTS
from engine.source import Source

_INCIDENTS, _LISTED = 5, 3
_QUOTE_WIDTH, _NAME_WIDTH = 140, 50


def digest(edition: Edition, *, new: bool | None = None, notices: Sequence[str] = (), stale: bool = False) -> str:
    """Its figures are of the chosen period, or else of the last 7 days. `notices` go first.

    With `new`, it lists the reviews of the last addition, if there is one; by default unless a period is chosen.
    If that is `stale`, having been reported already, it lists only the incidents that are still open.
    """
    source = edition.source
    latest = latest_addition(source) if (not edition.chosen if new is None else new) else None
    added = latest.at.astimezone().date() if latest and latest.at else None
    if not edition.chosen and edition.period:
        edition = replace(edition, scope=edition.scope.during(period_named("week", clock(source))))
    if stale:
        opening = "Nothing new: no review has been added since the last digest."
        parts = [_incidents(edition, lists.recent_incidents(source, edition.scope)[0], say_none=False)]
    else:
        tray = lists.Tray(edition.scope.during(None), new=True) if latest else lists.Tray(edition.scope)
        opening = _arrived(edition, added) if latest else f"Reviews of {edition.subject}, {edition.scope.dates}."
        parts = [
            _incidents(edition, lists.incidents(source, tray), say_none=source.has("points")),
            _unhappy(edition, lists.unhappy(source, tray)),
            *(part(edition) for part in (_stars, _changes, _points, _actions)),
        ]
    paragraphs = ("\n".join(map(line, part)) for part in (notices, [" ".join([opening, *edition.caveats])], *parts))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _arrived(edition: Edition, added: date | None) -> str:
    (n, stars), (edited, _) = (
        count_found(edition.source, Search(scope=edition.scope.during(None), rows=tuple(rows))) if rows else (0, None)
        for rows in arrivals(edition.source)
    )
    facts = [f"{counted(n, 'new review')} of {edition.subject}"]
    facts += [f"averaging {stars:.2f} stars"] if pd.notna(stars) else []
    facts += [f"and {edited:,} that guests have edited"] if edited else []
    return ", ".join(facts) + "." + (f" Added on {written(added)}." if added else "")


def _incidents(edition: Edition, found: pd.DataFrame, *, say_none: bool) -> Iterator[str]:
    sure = found[found["sure"]].sort_values("handled", kind="stable")
    possible = int((~found["sure"] & ~found["handled"]).sum())
    doubtful = f" Read {counted(possible, 'possible one')} under Needs attention." * bool(possible)
    if len(sure):
        yield f"{sentences.incidents_headline(sure)}.{doubtful}"
        yield from _entries(edition, sure, lists.incident_quotes, _INCIDENTS)
    elif possible or say_none:
        yield f"No {'clear ' * bool(len(found))}incident was reported.{doubtful}"


def _unhappy(edition: Edition, unhappy: pd.DataFrame) -> Iterator[str]:
    if len(unhappy):
        waiting = unhappy[~unhappy["handled"]]
        answered = f", {len(unhappy) - len(waiting):,} answered or handled" * (len(waiting) < len(unhappy))
        yield f"{counted(len(unhappy), 'unhappy review')}{answered}."
        yield from _entries(edition, waiting, lists.unhappy_quotes, _LISTED)


def _entries(
    edition: Edition, entries: pd.DataFrame, marking: Callable[[Source, pd.DataFrame], pd.DataFrame], most: int
) -> Iterator[str]:
    shown = entries.head(most)
    marks = marking(edition.source, shown).reindex(columns=["row", "field", "start", "stop", "point"])
    said = quotes(edition.source, marks, _QUOTE_WIDTH)
    for entry, point, quote in zip(shown.itertuples(), marks.drop_duplicates("row")["point"], said, strict=True):
        lead = ". ".join(
            filter(None, [_where(edition, entry.venue_id), POINTS[point].label if point in POINTS else ""])
        )
        words = str(quote) if quote.marked or quote.after else "No words"
        facts = "; ".join(filter(None, [quote.facts, sentences.status(entry, 80) if entry.handled else ""]))
        yield f"- {lead}{': ' * bool(lead)}{words}" + f" ({facts})" * bool(facts)
    if len(entries) > most:
        yield f"- and {len(entries) - most:,} more"


def _where(edition: Edition, venue_id: str) -> str:
    return "" if edition.scope.venue_id else line(edition.label(venue_id), _NAME_WIDTH)


def _stars(edition: Edition) -> Iterator[str]:
    yield f"{stars_headline(edition.totals, edition.earlier)}."
    for column in sentences.side_by_side(edition):
        yield f"- {column.name} ({column.dates}): {reviews_and_stars(column.totals)}"


def _changes(edition: Edition) -> Iterator[str]:
    for move in edition.moves[:_LISTED]:
        yield f"{headline_of_move(move, edition.label(move['venue_id']))}. {describe_move(move)}"


def _points(edition: Edition) -> Iterator[str]:
    source, scope = edition.source, edition.scope
    for title, found in (("Biggest problems", ranking.problems), ("Loved for", ranking.loved_for)):
        if named := [f"{each.label.lower()} ({each.reviews:,} of {each.read:,})" for each in found(source, scope)]:
            yield f"{title}, {scope.dates}: {', '.join(named)}."
    people = staff(source, scope).query("praised > 0").head(_LISTED)
    if len(people):
        named = [
            " at ".join(filter(None, [line(each.name), _where(edition, each.venue_id)])) for each in people.itertuples()
        ]
        yield f"Praised by name: {', '.join(named)}."


def _actions(edition: Edition) -> Iterator[str]:
    """Those whose reviews are still coming in."""
    since = edition.period.first if edition.period else date.min
    running = [each for each in edition.verdicts if each.after is None or each.after.last >= since]
    if running:
        yield "Did it work?"
    for verdict in running[:_LISTED]:
        lead = ". ".join(filter(None, [_where(edition, verdict.action.venue_id), sentences.action_taken(verdict, 60)]))
        yield f"- {lead}. {actions.headline(verdict)}."

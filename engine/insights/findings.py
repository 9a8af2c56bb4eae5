"""The findings that matter most in the data, as plain sentences with their evidence."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, get_args

import pandas as pd

from engine.insights.dishes import mentions
from engine.insights.periods import Periods
from engine.insights.restaurants import ratings
from engine.insights.restaurants.changes import changes
from engine.insights.restaurants.venues import league
from engine.insights.reviews import screening, urgent
from engine.insights.reviews.search import Search, clearest
from engine.insights.sentiment import priorities, themes
from engine.source import Source

Kind = Literal[
    "illness", "drop", "dish", "rise", "fakes", "laggard", "cost", "personas", "best", "praise", "favourite", "stars"
]
_SLOW = Periods(months=24)  # one restaurant may have too few reviews a year to show a slide


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: Kind
    tone: Literal[-1, 0, 1]
    headline: str
    evidence: str
    venue_id: str | None = None
    dish: str | None = None
    quotes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"row": []}))  # marks, as `find` gives


def findings(source: Source, limit: int | None = None) -> list[Finding]:
    """At most one of each kind, in the order of `Kind`: harm, then news, then standing facts.

    Findings about one venue are about the analyst's own, if they named any. No review is quoted twice.
    With a `limit`, those that could not be among the first are not looked for.
    """
    venues = league(source).set_index("venue_id")
    in_focus, several = venues[venues["own"]] if venues["own"].any() else venues, len(venues) > 1
    gaps = cache(lambda: priorities.theme_gaps(source) if source.has("driver_effects") else None)
    searches: dict[Kind, Callable[[], Iterable[Finding]]] = {  # under the first kind that each can find
        "illness": lambda: _illness(source, in_focus),
        "drop": lambda: _moves(source, in_focus),
        "dish": lambda: _dish(source, in_focus),
        "fakes": lambda: _fakes(source),
        "laggard": lambda: _laggard(source, in_focus, gaps()) if several else (),
        "cost": lambda: _cost(source, in_focus, gaps()),
        "personas": lambda: _personas(source),
        "best": lambda: _best(source, in_focus, gaps()) if several else (),
        "praise": lambda: _praise(source, in_focus),
        "stars": lambda: _stars(source),
    }
    found: list[Finding] = []
    rank = get_args(Kind).index
    for kind, search in searches.items():
        if limit is None or sum(rank(finding.kind) < rank(kind) for finding in found) < limit:
            found += search()
    found = sorted(found, key=lambda finding: rank(finding.kind))[:limit]
    quoted = [set(finding.quotes["row"]) for finding in found]
    return [
        replace(finding, quotes=finding.quotes[:0]) if quoted[place] in quoted[:place] else finding
        for place, finding in enumerate(found)
    ]


def describe_move(move: dict[Any, Any], periods: Periods) -> str:
    """The evidence for a row of `Changes.moves`."""
    sentences = []
    if move["stars_moved"]:
        sentences.append(
            f"Stars went from {move['before']:.2f} to {move['after']:.2f} {periods.phrase} "
            f"({move['n_before']:,.0f} reviews before, {move['n_after']:,.0f} after)."
        )
    if pd.notna(move["theme"]):
        when = "" if sentences else f" {periods.phrase}"
        sentences.append(
            f"Complaints about {move['label'].lower()} went from {move['faulted_before']:.0%} "
            f"to {move['faulted_after']:.0%} of reviews{when}."
        )
    return " ".join(sentences)


def reviews_behind(move: dict[Any, Any], periods: Periods) -> Search:
    """The later period's reviews that show a move."""
    if pd.notna(move["theme"]):
        return Search(venue_id=move["venue_id"], after=periods, theme=move["theme"], tone=-1 if move["worse"] else 1)
    return Search(
        venue_id=move["venue_id"], after=periods, with_text=True, stars=(1, 2, 3) if move["worse"] else (4, 5)
    )


def describe_priority(priority: priorities.Priority) -> str:
    complaints = f"{priority.faulted:,} of {priority.reviews:,} recent reviews complain about {priority.label.lower()}"
    against = " against the other restaurants" if priority.against_peers else ""
    return f"{complaints}, which goes with a loss of {priority.stars:.2f} stars{against}."


def _illness(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
    if "illness" in urgent.available(source):
        reports = urgent.by_venue(source, "illness", days=urgent.RECENT_DAYS)
        for venue_id, n in reports[reports["venue_id"].isin(venues.index)].head(1).itertuples(index=False):
            if n > 1 or len(venues) <= 20:  # among many venues, some single report is no news
                yield Finding(
                    kind="illness",
                    tone=-1,
                    headline=f"Guests report illness or an allergy problem at {venues.at[venue_id, 'label']}",
                    evidence=f"{n:,} unhappy review{'s' * (n > 1)} in the last {urgent.RECENT_DAYS} days of the data.",
                    venue_id=venue_id,
                    quotes=urgent.marks(source, "illness", venue_id, days=urgent.RECENT_DAYS, limit=1),
                )


def _moves(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
    for periods in (Periods(), _SLOW) if len(venues) == 1 else (Periods(),):
        moves = changes(source, periods).moves
        moves = moves[moves["venue_id"].isin(venues.index)]
        if len(moves):
            break
    for some in (moves[moves["worse"]], moves[~moves["worse"]][::-1]):
        for move in some.head(1).to_dict("records"):
            worse, others = move["worse"], len(some) - 1
            more = f" {others:,} more {'slipped' if worse else 'improved'} too." if others else ""
            yield Finding(
                kind="drop" if worse else "rise",
                tone=-1 if worse else 1,
                headline=f"{venues.at[move['venue_id'], 'label']} {'is slipping' if worse else 'has improved'}",
                evidence=describe_move(move, periods) + more,
                venue_id=move["venue_id"],
                quotes=clearest(source, reviews_behind(move, periods)),
            )


def _dish(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
    if not source.has("dish_mentions"):
        return
    venue_id = venues.index[0] if len(venues) == 1 else None
    scored = mentions.scores(source, mentions.Scope(venue_id=venue_id))
    average = (scored["liked"] * scored["opinions"]).sum() / max(scored["opinions"].sum(), 1)
    notable: list[tuple[Kind, Literal[-1, 1], str, pd.Series | None]] = [
        ("dish", -1, "Popular, but it disappoints", mentions.let_down(scored)),
        ("favourite", 1, "The dish that pleases most", mentions.favourite(scored)),
    ]
    for kind, tone, headline, dish in notable:
        if dish is not None:
            yield Finding(
                kind=kind,
                tone=tone,
                headline=f"{headline}: {dish['dish']}",
                evidence=f"{dish['liked']:.0%} of {dish['opinions']:,} opinions are praise, "
                f"against {average:.0%} for all dishes.",
                venue_id=venue_id,
                dish=dish["dish"],
                quotes=clearest(source, Search(venue_id=venue_id, dish=dish["dish"], tone=tone)),
            )


def _fakes(source: Source) -> Iterator[Finding]:
    if source.ran("screening") and (left := screening.totals(source)).suspects:
        yield Finding(
            kind="fakes",
            tone=0,
            headline=f"{left.suspects:,} reviewer{' looks' if left.suspects == 1 else 's look'} fake",
            evidence=f"Their {left.suspect_reviews:,} reviews are left out of every figure. Nothing is deleted.",
        )


def _laggard(source: Source, venues: pd.DataFrame, gaps: pd.DataFrame | None) -> Iterator[Finding]:
    average = ratings.totals(source).rating
    for venue_id, venue in venues[venues["high"] < average].tail(1).iterrows():
        first = None if gaps is None else priorities.priorities(gaps).get(str(venue_id))
        search = Search(
            venue_id=str(venue_id), theme=first.theme if first else None, tone=-1, stars=(1, 2), with_text=True
        )
        yield Finding(
            kind="laggard",
            tone=-1,
            headline=f"{venue['label']} is rated lowest" + (f": {first.label.lower()} comes first" if first else ""),
            evidence=f"It averages {venue['rating']:.2f} stars, against {average:.2f} overall. "
            + (describe_priority(first) if first else ""),
            venue_id=str(venue_id),
            quotes=clearest(source, search),
        )


def _cost(source: Source, venues: pd.DataFrame, gaps: pd.DataFrame | None) -> Iterator[Finding]:
    if gaps is not None:
        venue_id = venues.index[0] if len(venues) == 1 else None
        for theme in priorities.costs(gaps[gaps["venue_id"].isin(venues.index)]).head(1).to_dict("records"):
            yield Finding(
                kind="cost",
                tone=-1,
                headline=f"Complaints about {theme['label'].lower()} cost the most stars",
                evidence=f"{theme['faulted'] / theme['reviews']:.0%} of {theme['reviews']:,} recent reviews make one. "
                f"They go with an average that is {theme['cost']:.2f} stars lower.",
                quotes=clearest(source, Search(venue_id=venue_id, theme=theme["theme"], tone=-1, stars=(1, 2))),
            )


def _personas(source: Source) -> Iterator[Finding]:
    if source.has("personas"):
        names = source.query("SELECT name FROM personas ORDER BY persona")["name"]
        yield Finding(
            kind="personas",
            tone=0,
            headline=f"Guests fall into {len(names)} groups by where they eat",
            evidence=f"Among them: {'; '.join(names[:3])}.",
        )


def _best(source: Source, venues: pd.DataFrame, gaps: pd.DataFrame | None) -> Iterator[Finding]:
    for venue_id, venue in venues[venues["low"] > ratings.totals(source).rating].head(1).iterrows():
        strength = None if gaps is None else priorities.strengths(gaps).get(str(venue_id))
        yield Finding(
            kind="best",
            tone=1,
            headline=f"{venue['label']} is the best loved",
            evidence=f"It averages {venue['rating']:.2f} stars in {venue['rated']:,} ratings"
            + (f", and is furthest ahead on {strength.lower()}." if strength else "."),
            venue_id=str(venue_id),
            quotes=clearest(source, Search(venue_id=str(venue_id), stars=(5,), with_text=True)),
        )


def _praise(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
    if source.ran("sentiment") and len(venues) == 1:
        venue_id = venues.index[0]
        summary = themes.theme_summary(source, venue_id)
        for theme in (
            summary[summary["praised"] >= priorities.FEWEST_COMPLAINTS].nlargest(1, "praised").to_dict("records")
        ):
            yield Finding(
                kind="praise",
                tone=1,
                headline=f"Guests praise {theme['label'].lower()} most",
                evidence=f"{theme['praised']:,} reviews praise it, and {theme['faulted']:,} fault it.",
                venue_id=venue_id,
                quotes=clearest(source, Search(venue_id=venue_id, theme=theme["theme"], tone=1)),
            )


def _stars(source: Source) -> Iterator[Finding]:
    if (overall := ratings.totals(source)).rated:
        yield Finding(
            kind="stars",
            tone=0,
            headline=f"Guests give {overall.rating:.2f} stars on average",
            evidence=f"{overall.low_share:.0%} of {overall.rated:,} ratings are {ratings.LOW_STARS} stars or fewer.",
        )

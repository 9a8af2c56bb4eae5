"""The findings that matter most in the data, as plain sentences with their evidence."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, get_args

import pandas as pd

from engine.clock import clock
from engine.insights.dishes import mentions
from engine.insights.dishes.mentions import Selection
from engine.insights.personas.portraits import sizes
from engine.insights.personas.structure import guests_form_groups
from engine.insights.restaurants import ratings
from engine.insights.restaurants.changes import latest_changes
from engine.insights.restaurants.venues import league
from engine.insights.reviews import screening, urgent
from engine.insights.reviews.search import Search, clearest
from engine.insights.scope import ALL, Scope, focus
from engine.insights.sentiment import priorities, themes
from engine.periods import Period
from engine.source import Source

Kind = Literal[
    "illness", "drop", "dish", "rise", "fakes", "laggard", "cost", "personas", "best", "praise", "favourite", "stars"
]


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: Kind
    tone: Literal[-1, 0, 1]
    headline: str
    evidence: str
    venue_id: str | None = None
    dish: str | None = None
    own: bool = False  # its figures are of "My restaurants" together
    period: Period | None = None  # of its figures, if a page must be narrowed to show the same
    quotes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"row": []}))  # marks, as `find` gives


def findings(source: Source, limit: int | None = None) -> list[Finding]:
    """At most one of each kind, in the order of `Kind`: harm, then news, then standing facts.

    If the analyst named their own restaurants, every finding and quote is about those, and the others are the market.
    None is about an inactive restaurant, and no review is quoted twice.
    With a `limit`, those that could not be among the first are not looked for.
    """
    scope, table = focus(source), league(source).set_index("venue_id")
    if len(table) == 1:
        scope = Scope.of(table.index[0])
    venues, n_ranked = table[scope.holds(table.index.to_series()) & table["active"]], int(table["rank"].count())
    where = " at your restaurants" if scope != ALL and len(table) > 1 else ""
    gaps = cache(lambda: priorities.recent_gaps(source))
    searches: dict[Kind, Callable[[], Iterable[Finding]]] = {  # under the first kind that each can find
        "illness": lambda: _illness(source, venues),
        "drop": lambda: _moves(source, venues),
        "dish": lambda: _dish(source, scope, where),
        "fakes": lambda: _fakes(source, scope, where),
        "laggard": lambda: _laggard(source, venues, n_ranked, gaps()),
        "cost": lambda: _cost(source, scope, where, gaps()),
        "personas": lambda: _personas(source, scope, where),
        "best": lambda: _best(source, venues, n_ranked, gaps()),
        "praise": lambda: _praise(source, scope),
        "stars": lambda: _stars(source, scope, where),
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


def describe_move(move: dict[Any, Any]) -> str:
    """The evidence for a row of `Changes.moves`."""
    sentences = []
    if move["stars_moved"]:
        sentences.append(
            f"Stars went from {move['before']:.2f} in {move['n_before']:,.0f} ratings "
            f"to {move['after']:.2f} in {move['n_after']:,.0f}."
        )
    if pd.notna(move["theme"]):
        sentences.append(
            f"Complaints about {move['label'].lower()} went from {move['faulted_before']:.0%} "
            f"to {move['faulted_after']:.0%} of reviews."
        )
    return " ".join([*sentences, f"That is {move['periods']}."])


def reviews_behind(move: dict[Any, Any]) -> Search:
    """What a move counts: the later ratings if the stars moved, else the complaints that came or that went."""
    before, after = (Scope.of(move["venue_id"], period) for period in (move["periods"].before, move["periods"].after))
    if move["stars_moved"]:
        return Search(scope=after, rated=True)
    return Search(scope=after if move["worse"] else before, theme=move["theme"], tone=-1)


def move_quote(source: Source, move: dict[Any, Any]) -> pd.DataFrame:
    """Marks in a review of the later period that shows a move."""
    after = Scope.of(move["venue_id"], move["periods"].after)
    if pd.notna(move["theme"]):
        return clearest(source, Search(scope=after, theme=move["theme"], tone=-1 if move["worse"] else 1))
    return clearest(source, Search(scope=after, with_text=True, stars=(1, 2, 3) if move["worse"] else (4, 5)))


def describe_priority(priority: priorities.Priority) -> str:
    counts = f"{priority.faulted:,} of {priority.reviews:,} reviews{_dated(priority.period)}"
    against = " against the other restaurants" if priority.against_peers else ""
    loss = f"a loss of {priority.stars:.2f} stars{against}"
    return f"{counts} complain about {priority.label.lower()}, which goes with {loss}."


def _dated(period: Period | None) -> str:
    return f" from {period}" if period else ""


def _illness(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
    if "illness" in urgent.available(source):
        period = now.last(days=urgent.RECENT_DAYS) if (now := clock(source)) else None
        reports = urgent.by_venue(source, "illness", ALL.during(period))
        for venue_id, n in reports[reports["venue_id"].isin(venues.index)].head(1).itertuples(index=False):
            if n > 1 or len(venues) <= 20:  # among many venues, some single report is no news
                yield Finding(
                    kind="illness",
                    tone=-1,
                    headline=f"Guests report illness or an allergy problem at {venues.at[venue_id, 'label']}",
                    evidence=f"{n:,} review{'s' * (n > 1)}{_dated(period)}.",
                    venue_id=venue_id,
                    quotes=urgent.marks(source, "illness", Scope.of(venue_id, period), limit=1),
                )


def _moves(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
    moves = latest_changes(source).moves
    moves = moves[moves["venue_id"].isin(venues.index)]
    for some in (moves[moves["worse"]], moves[~moves["worse"]][::-1]):
        for move in some.head(1).to_dict("records"):
            worse, others = move["worse"], len(some) - 1
            more = f" {others:,} more {'slipped' if worse else 'improved'} too." if others else ""
            yield Finding(
                kind="drop" if worse else "rise",
                tone=-1 if worse else 1,
                headline=f"{venues.at[move['venue_id'], 'label']} {'is slipping' if worse else 'has improved'}",
                evidence=describe_move(move) + more,
                venue_id=move["venue_id"],
                quotes=move_quote(source, move),
            )


def _dish(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if not source.has("dish_mentions"):
        return
    scored = mentions.scores(source, Selection(scope=scope))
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
                evidence=f"{dish['liked']:.0%} of {dish['opinions']:,} opinions{where} are praise, "
                f"against {average:.0%} for all dishes.",
                venue_id=scope.venue_id,
                dish=dish["dish"],
                own=bool(where),
                quotes=clearest(source, Search(scope=scope, dish=Selection(dish=dish["dish"]), tone=tone)),
            )


def _fakes(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if source.ran("screening") and (left := screening.totals(source, scope)).suspects:
        n = left.suspect_reviews
        yield Finding(
            kind="fakes",
            tone=0,
            headline=f"{left.suspects:,} reviewer{' looks' if left.suspects == 1 else 's look'} fake",
            evidence=f"Their {n:,} review{'s' * (n > 1)}{where} {'are' if n > 1 else 'is'} left out of every figure. "
            "Nothing is deleted.",
        )


def _against_the_others(source: Source, venue: pd.Series, n_ranked: int) -> str:
    others = ratings.totals(source, Scope.of(str(venue.name)).rest).rating
    return (
        f"It ranks {venue['rank']:,.0f} of {n_ranked:,}, with {venue['rating']:.2f} stars "
        f"in {venue['rated']:,} ratings against {others:.2f} elsewhere."
    )


def _laggard(source: Source, venues: pd.DataFrame, n_ranked: int, gaps: pd.DataFrame | None) -> Iterator[Finding]:
    ranked = venues.dropna(subset="rank")
    for venue_id, venue in ranked[ranked["side"] < 0].tail(1).iterrows():
        first = None if gaps is None else priorities.priorities(gaps).get(str(venue_id))
        verdict = "is rated below the others"
        if venue["rank"] == n_ranked > 1:
            verdict = "is rated lowest"
        elif venue["own"] and len(ranked) > 1 and venue_id == ranked.index[-1]:
            verdict = "is your lowest rated"
        unhappy = Search(scope=Scope.of(str(venue_id)), stars=(1, 2), with_text=True)
        yield Finding(
            kind="laggard",
            tone=-1,
            headline=f"{venue['label']} {verdict}" + (f": {first.label.lower()} comes first" if first else ""),
            evidence=_against_the_others(source, venue, n_ranked) + (f" {describe_priority(first)}" if first else ""),
            venue_id=str(venue_id),
            quotes=clearest(source, first.evidence if first else unhappy),
        )


def _cost(source: Source, scope: Scope, where: str, gaps: pd.DataFrame | None) -> Iterator[Finding]:
    if gaps is not None:
        for theme in priorities.costs(gaps[scope.holds(gaps["venue_id"])]).head(1).to_dict("records"):
            period = gaps["period"].iloc[0]
            yield Finding(
                kind="cost",
                tone=-1,
                headline=f"Complaints about {theme['label'].lower()} cost the most stars",
                evidence=f"{theme['faulted']:,} of {theme['reviews']:,} reviews{where}{_dated(period)} make one. "
                f"They go with an average that is {theme['cost']:.2f} stars lower.",
                venue_id=scope.venue_id,
                own=bool(where),
                period=period,
                quotes=clearest(source, Search(scope=scope.during(period), theme=theme["theme"], tone=-1)),
            )


def _personas(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if source.has("personas") and guests_form_groups(source) and len(groups := sizes(source, scope)) > 1:
        largest = "; ".join(f"{group.name} ({group.share:.0%})" for group in groups.head(3).itertuples())
        yield Finding(
            kind="personas",
            tone=0,
            headline=f"Guests{where} fall into {len(groups)} groups by where they eat",
            evidence=f"The largest, of {groups['guests'].sum():,} guests: {largest}.",
        )


def _best(source: Source, venues: pd.DataFrame, n_ranked: int, gaps: pd.DataFrame | None) -> Iterator[Finding]:
    for venue_id, venue in venues[venues["side"] > 0].head(1).iterrows():
        strength = None if gaps is None else priorities.strengths(gaps).get(str(venue_id))
        verdict = "is rated above the others"
        if venue["rank"] == 1 and n_ranked > 1:
            verdict = "is the best loved"
        elif venue["own"] and len(venues) > 1 and venue_id == venues.index[0]:
            verdict = "is your best loved"
        yield Finding(
            kind="best",
            tone=1,
            headline=f"{venue['label']} {verdict}",
            evidence=_against_the_others(source, venue, n_ranked)
            + (f" It is furthest ahead on {strength.lower()}." if strength else ""),
            venue_id=str(venue_id),
            quotes=clearest(source, Search(scope=Scope.of(str(venue_id)), stars=(5,), with_text=True)),
        )


def _praise(source: Source, scope: Scope) -> Iterator[Finding]:
    if source.ran("sentiment") and scope.venue_id:
        summary = themes.theme_summary(source, scope)
        for theme in (
            summary[summary["praised"] >= priorities.FEWEST_COMPLAINTS].nlargest(1, "praised").to_dict("records")
        ):
            yield Finding(
                kind="praise",
                tone=1,
                headline=f"Guests praise {theme['label'].lower()} most",
                evidence=f"{theme['praised']:,} reviews of all dates praise it, and {theme['faulted']:,} fault it.",
                venue_id=scope.venue_id,
                quotes=clearest(source, Search(scope=scope, theme=theme["theme"], tone=1)),
            )


def _stars(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if (overall := ratings.totals(source, scope)).rated:
        market = ratings.totals(source, scope.rest)
        yield Finding(
            kind="stars",
            tone=0,
            headline=f"Guests{where} give {overall.rating:.2f} stars on average",
            evidence=f"{overall.low_share:.0%} of {overall.rated:,} ratings are {ratings.LOW_STARS} stars or fewer."
            + (f" The market averages {market.rating:.2f}." if market.rated else ""),
        )

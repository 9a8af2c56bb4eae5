"""Findings of how restaurants are rated."""

from collections.abc import Iterator

import pandas as pd

from engine.insights.findings.finding import CANDIDATES, Finding, counts_of
from engine.insights.problems.quotes import quotes_for
from engine.insights.problems.ranking import fix_first, loved_for
from engine.insights.problems.window import lately
from engine.insights.restaurants import ratings
from engine.insights.reviews.search import Search, clearest
from engine.insights.scope import Scope
from engine.source import Source


def laggard(source: Source, venues: pd.DataFrame, n_ranked: int) -> Iterator[Finding]:
    ranked = venues.dropna(subset="rank")
    for venue_id, venue in ranked[ranked["side"] < 0].tail(1).iterrows():
        first = fix_first(source, lately(source, Scope.of(str(venue_id))))
        verdict = "is rated below the others"
        if venue["rank"] == n_ranked > 1:
            verdict = "is rated lowest"
        elif venue["own"] and len(ranked) > 1 and venue_id == ranked.index[-1]:
            verdict = "is your lowest rated"
        unhappy = Search(scope=Scope.of(str(venue_id)), stars=(1, 2), with_text=True)
        yield Finding(
            kind="laggard",
            tone=-1,
            headline=f"{venue['label']} {verdict}" + (f". Fix first: {first.label.lower()}" if first else ""),
            evidence=_against_the_others(source, venue, n_ranked) + (f" {counts_of(first)}" if first else ""),
            venue_id=str(venue_id),
            quotes=quotes_for(source, [first], CANDIDATES)[0] if first else clearest(source, unhappy),
        )


def best(source: Source, venues: pd.DataFrame, n_ranked: int) -> Iterator[Finding]:
    for venue_id, venue in venues[venues["side"] > 0].head(1).iterrows():
        loved = loved_for(source, lately(source, Scope.of(str(venue_id))), 1)
        verdict = "is rated above the others"
        if venue["rank"] == 1 and n_ranked > 1:
            verdict = "is the best loved"
        elif venue["own"] and len(venues) > 1 and venue_id == venues.index[0]:
            verdict = "is your best loved"
        happy = Search(scope=Scope.of(str(venue_id)), stars=(5,), with_text=True)
        yield Finding(
            kind="best",
            tone=1,
            headline=f"{venue['label']} {verdict}",
            evidence=_against_the_others(source, venue, n_ranked)
            + "".join(f" It is loved for: {each.label.lower()}." for each in loved),
            venue_id=str(venue_id),
            quotes=quotes_for(source, loved, CANDIDATES)[0] if loved else clearest(source, happy),
        )


def average_stars(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if (overall := ratings.totals(source, scope)).rated:
        market = ratings.totals(source, scope.rest)
        yield Finding(
            kind="stars",
            tone=0,
            headline=f"Guests{where} give {overall.rating:.2f} stars on average",
            evidence=f"{overall.low_share:.0%} of {overall.rated:,} ratings are {ratings.LOW_STARS} stars or fewer."
            + (f" The market averages {market.rating:.2f}." if market.rated else ""),
        )


def _against_the_others(source: Source, venue: pd.Series, n_ranked: int) -> str:
    others = Scope.of(str(venue.name)).rest.query(source, "SELECT avg(rating) FROM kept").iloc[0, 0]
    return (
        f"It ranks {venue['rank']:,.0f} of {n_ranked:,}, with {venue['rating']:.2f} stars "
        f"in {venue['rated']:,} ratings against {others:.2f} elsewhere."
    )

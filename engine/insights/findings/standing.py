"""Findings of how restaurants are rated."""

from collections.abc import Iterator

import pandas as pd

from engine.insights.findings.finding import Finding, dated
from engine.insights.restaurants import ratings
from engine.insights.reviews.search import Search, clearest
from engine.insights.scope import Scope
from engine.insights.sentiment import priorities
from engine.source import Source


def laggard(source: Source, venues: pd.DataFrame, n_ranked: int, gaps: pd.DataFrame | None) -> Iterator[Finding]:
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


def best(source: Source, venues: pd.DataFrame, n_ranked: int, gaps: pd.DataFrame | None) -> Iterator[Finding]:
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


def describe_priority(priority: priorities.Priority) -> str:
    counts = f"{priority.faulted:,} of {priority.reviews:,} reviews{dated(priority.period)}"
    against = " against the other restaurants" if priority.against_peers else ""
    loss = f"a loss of {priority.stars:.2f} stars{against}"
    return f"{counts} complain about {priority.label.lower()}, which goes with {loss}."


def _against_the_others(source: Source, venue: pd.Series, n_ranked: int) -> str:
    others = ratings.totals(source, Scope.of(str(venue.name)).rest).rating
    return (
        f"It ranks {venue['rank']:,.0f} of {n_ranked:,}, with {venue['rating']:.2f} stars "
        f"in {venue['rated']:,} ratings against {others:.2f} elsewhere."
    )

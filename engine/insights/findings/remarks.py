"""Findings of what guests fault and praise."""

from collections.abc import Iterator
from typing import Literal

import pandas as pd

from engine.insights.dishes import mentions
from engine.insights.dishes.mentions import Selection
from engine.insights.findings.finding import Finding, Kind, dated
from engine.insights.reviews.search import Search, clearest
from engine.insights.scope import Scope
from engine.insights.sentiment import priorities, themes
from engine.source import Source


def cost(source: Source, scope: Scope, where: str, gaps: pd.DataFrame | None) -> Iterator[Finding]:
    if gaps is not None:
        for theme in priorities.costs(gaps[scope.holds(gaps["venue_id"])]).head(1).to_dict("records"):
            period = gaps["period"].iloc[0]
            yield Finding(
                kind="cost",
                tone=-1,
                headline=f"Complaints about {theme['label'].lower()} cost the most stars",
                evidence=f"{theme['faulted']:,} of {theme['reviews']:,} reviews{where}{dated(period)} make one. "
                f"They go with an average that is {theme['cost']:.2f} stars lower.",
                venue_id=scope.venue_id,
                own=bool(where),
                period=period,
                quotes=clearest(source, Search(scope=scope.during(period), theme=theme["theme"], tone=-1)),
            )


def praise(source: Source, scope: Scope) -> Iterator[Finding]:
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


def notable_dishes(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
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

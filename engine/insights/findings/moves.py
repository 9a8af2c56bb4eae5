"""Findings of restaurants that slipped or improved."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from engine.insights.findings.finding import Finding
from engine.insights.restaurants.changes import latest_changes
from engine.insights.reviews.search import Search, clearest
from engine.insights.scope import Scope
from engine.source import Source


def slips_and_rises(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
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

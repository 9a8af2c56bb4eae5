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
                headline=headline_of_move(move, str(venues.at[move["venue_id"], "label"])),
                evidence=describe_move(move) + more,
                venue_id=move["venue_id"],
                quotes=move_quote(source, move),
            )


def headline_of_move(move: dict[Any, Any], venue: str) -> str:
    if not move["worse"]:
        return f"{venue} has improved"
    return f"{venue} is slipping" + (f": {move['label'].lower()}" if pd.notna(move["point"]) else "")


def describe_move(move: dict[Any, Any]) -> str:
    """The evidence for a row of `Changes.moves`."""
    sentences = []
    if move["stars_moved"]:
        sentences.append(
            f"Stars went from {move['before']:.2f} in {move['n_before']:,.0f} ratings "
            f"to {move['after']:.2f} in {move['n_after']:,.0f}."
        )
    if pd.notna(move["theme"]):
        what = f"“{move['label']}”" if pd.notna(move["point"]) else f"Complaints about {move['label'].lower()}"
        sentences.append(
            f"{what} went from {move['faulted_before']:.0%} to {move['faulted_after']:.0%} of reviews "
            f"({move['complaints_before']:,.0f} of {move['worded_before']:,.0f}, "
            f"then {move['complaints_after']:,.0f} of {move['worded_after']:,.0f})."
        )
    return " ".join([*sentences, f"That is {move['periods']}."])


def reviews_behind(move: dict[Any, Any]) -> Search:
    """What a move counts: the later ratings if the stars moved, else the complaints that came or that went."""
    before, after = (Scope.of(move["venue_id"], period) for period in (move["periods"].before, move["periods"].after))
    if move["stars_moved"]:
        return Search(scope=after, rated=True)
    return _complaints(move, after if move["worse"] else before)


def _complaints(move: dict[Any, Any], scope: Scope) -> Search:
    if pd.notna(move["point"]):
        return Search(scope=scope, point=move["point"], tone=-1, with_text=True)
    return Search(scope=scope, theme=move["theme"], tone=-1, with_text=True)


def move_quote(source: Source, move: dict[Any, Any]) -> pd.DataFrame:
    """Marks in a review of the later period that shows a move."""
    after = Scope.of(move["venue_id"], move["periods"].after)
    if pd.notna(move["theme"]):
        return clearest(
            source, _complaints(move, after) if move["worse"] else Search(scope=after, theme=move["theme"], tone=1)
        )
    return clearest(source, Search(scope=after, with_text=True, stars=(1, 2, 3) if move["worse"] else (4, 5)))

"""A few restaurants side by side, point by point."""

from collections.abc import Sequence

import pandas as pd

from engine.insights.chance import p_values, sides
from engine.insights.problems.ranking import best_first, worst_first
from engine.insights.problems.shares import FEWEST_TO_COMPARE, point_shares
from engine.insights.problems.tallies import READ, tally
from engine.insights.problems.window import lately
from engine.insights.scope import Scope
from engine.reader.points import POINTS, PRAISE
from engine.source import Source

_PROBLEMS, _PRAISES = 10, 5


def common_scope(source: Source, venue_ids: Sequence[str]) -> Scope:
    """These restaurants over the widest of their own windows."""
    periods = [lately(source, Scope.of(venue_id)).period for venue_id in venue_ids]
    return Scope(tuple(venue_ids), max(periods, key=lambda period: period.days if period else float("inf")))


def side_by_side(source: Source, scope: Scope) -> pd.DataFrame:
    """Their biggest problems and then their praise, with a row per point for each restaurant that has reviews.

    Columns: `point`, `label`, `praise`, `venue_id`, `reviews`, `read`, `share`, and `side`: 1 or -1 where it is more or
    less common beyond chance than at the others of them, whose share is `theirs`.
    """
    shares = point_shares(source, scope, by_venue=True)
    worst = worst_first(shares)
    points = [*_in_turn(worst)[:_PROBLEMS], *_in_turn(best_first(shares, worst))[:_PRAISES]]
    sql = "SELECT point, venue_id, sum(reviews)::INT AS reviews FROM tallies GROUP BY ALL"
    counts = tally(source, scope, sql).set_index(["point", "venue_id"])["reviews"]
    venue_ids = [venue_id for venue_id in scope.venue_ids or () if (READ, venue_id) in counts.index]
    # The points that are shown were chosen for standing out, so all are tested.
    tested = [*points, *shares["point"][~shares["point"].isin(points)].unique()]
    cells = counts.reindex(pd.MultiIndex.from_product([tested, venue_ids], names=counts.index.names), fill_value=0)
    table = cells.reset_index().assign(read=[counts[READ, venue_id] for _, venue_id in cells.index])
    n, read = table["reviews"], table["read"]
    others = read.groupby(table["point"]).transform("sum") - read
    share, theirs = n / read, (n.groupby(table["point"]).transform("sum") - n) / others
    p = p_values(read, share, others, theirs).where((read >= FEWEST_TO_COMPARE) & (others >= FEWEST_TO_COMPARE))
    return table.assign(
        label=[POINTS[point].label for point in table["point"]],
        praise=[POINTS[point].kind == PRAISE for point in table["point"]],
        share=share,
        side=sides(share - theirs, p),
        theirs=theirs,
    )[table["point"].isin(points)]


def _in_turn(ranked: pd.DataFrame) -> list[str]:
    """Every restaurant's first point, then its second, and so on."""
    turn = ranked.groupby("venue_id").cumcount().sort_values(kind="stable")
    return list(dict.fromkeys(ranked["point"][turn.index]))

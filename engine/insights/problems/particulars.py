"""What a point is about at one restaurant: the dishes that its clauses name, and the people, places and things."""

from engine.insights.problems.shares import FEWEST_REVIEWS, PointShare
from engine.insights.problems.things import Named, rows_of, singular, things_in
from engine.insights.sentiment.points import SURE
from engine.reader.points import POINTS, PRAISE
from engine.sentiment.incidents import counted
from engine.source import Source

_FOOD = ("dish", "ingredient")
_ROLES: dict[str, tuple[str, ...]] = {"drinks": ("drink",)}
_ROLES |= dict.fromkeys(("food", "portions", "illness"), _FOOD)
_ROLES |= dict.fromkeys(("value", "menu", "accuracy"), (*_FOOD, "drink"))
_FEWEST_REVIEWS = 2  # for a dish
_SMALLEST_SHARE = 0.1  # of the reviews that make the point, for a thing
_MOST_CLAUSES = 300


def particulars(source: Source, found: PointShare, limit: int = 4) -> list[Named]:
    """The commonest first. Praise has only dishes."""
    named = _dishes(source, found)
    if POINTS[found.point].kind != PRAISE:
        taken = {word for dish in named for word in singular(dish.name).split()}
        named += [thing for thing in _things(source, found) if taken.isdisjoint(singular(thing.name).split())]
    return sorted(named, key=lambda each: -len(each.rows))[:limit]


def _dishes(source: Source, found: PointShare) -> list[Named]:
    point = POINTS[found.point]
    if point.theme not in _ROLES or not source.has("dish_mentions"):
        return []
    dishes = found.scope.query(
        source,
        f"""
        SELECT dish, list(DISTINCT row ORDER BY row) AS rows
        FROM (FROM {counted(point.key)} SEMI JOIN kept USING (row) WHERE field = 'text' AND confidence >= $sure) p
        JOIN (FROM dish_mentions SEMI JOIN kept USING (row)) d USING (row)
        WHERE d.start < p.stop AND p.start < d.stop AND list_contains($roles, role) AND $sign * sentiment >= 0
        GROUP BY ALL HAVING len(rows) >= $fewest ORDER BY len(rows) DESC, dish LIMIT 8
        """,
        point=point.key,
        sure=SURE,
        roles=list(_ROLES[point.theme]),
        sign=1 if point.kind == PRAISE else -1,
        fewest=_FEWEST_REVIEWS,
    )
    return [Named(dish, tuple(rows.tolist())) for dish, rows in dishes.itertuples(index=False)]


def _things(source: Source, found: PointShare) -> list[Named]:
    clauses = found.scope.query(
        source,
        f"""
        SELECT row, language, substr(written, start + 1, stop - start) AS words,
            lower(substr(written, cue_start + 1, cue_stop - cue_start)) AS cue
        FROM (
            SELECT *, if(field = 'text', text, headline) AS written
            FROM (FROM {counted(found.point)} WHERE confidence >= $sure) JOIN kept USING (row)
        ) ORDER BY date DESC NULLS LAST, row, field, start LIMIT $most
        """,
        point=found.point,
        sure=SURE,
        most=_MOST_CLAUSES,
    )
    fewest = max(FEWEST_REVIEWS, round(_SMALLEST_SHARE * clauses["row"].nunique()))
    things = things_in(clauses, fewest=fewest, without=frozenset(clauses["cue"]))  # a cue repeats the label
    return [Named(name, rows_of(clauses.loc[index])) for name, index in things.items()]

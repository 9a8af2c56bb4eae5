"""Finding and quoting single reviews."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from engine.columns import ADDED, LANGUAGE, REVIEW_COLUMNS, ROW, SOURCE
from engine.errors import UserError
from engine.insights.dishes.mentions import OPINION, SELECTED, Selection
from engine.insights.scope import ALL, Scope
from engine.insights.sentiment.themes import MENTIONS
from engine.insights.topics.shares import about_sql
from engine.source import Source

MAX_CHOICES = 200  # values offered for a column's filter
ORDERS = {
    "Newest": "date DESC NULLS LAST",
    "Lowest rated": "rating NULLS LAST, date DESC NULLS LAST",
    "Highest rated": "rating DESC NULLS LAST, date DESC NULLS LAST",
    "Longest": "strlen(kept.text) DESC NULLS LAST",
}
_CANDIDATES = 20
_SIGNED_POINTS = (
    "(SELECT *, if(kind = 'praise', 1, -1) * confidence AS sentiment FROM points JOIN point_catalogue USING (point))"
)


@dataclass(frozen=True, kw_only=True)
class Search:
    """The reviews of a scope that meet every other condition given."""

    scope: Scope = ALL
    words: str = ""  # each must occur in the headline or the text
    stars: tuple[int, ...] = ()
    most_stars: float | None = None
    rated: bool = False
    with_text: bool = False
    theme: str | None = None
    point: str | None = None  # a key of the reader's points
    rows: tuple[int, ...] | None = None  # only these reviews
    dish: Selection | None = None  # reviews with such a mention. Its own scope is not used
    tone: int = 0  # -1 for only complaints, 1 for only praise, about that theme or dish
    persona: int | None = None  # of the guest who wrote it
    topics: tuple[int, ...] = ()  # reviews that dwell on these
    column: str | None = None  # one of `filter_columns`, which must hold one of `values`
    values: tuple[str, ...] = ()


def quoted(source: Source, rows: Sequence[int]) -> pd.DataFrame:
    """What a quote shows of each row, in the order given. It holds nothing about the reviewer."""
    found = source.query(
        """
        SELECT r.row, r.text, r.headline, r.reply, r.rating, r.date, r.date_precision, v.name AS venue
        FROM reviews r JOIN venues v USING (venue_id) WHERE r.row IN (SELECT unnest($rows))
        """,
        rows=list(rows),
    )
    return found.set_index(ROW).loc[list(rows)].reset_index()


def own_columns(source: Source) -> list[str]:
    """The files' columns that have no role."""
    columns = source.query("SELECT * FROM full_reviews LIMIT 0").columns
    return [name for name in columns if name not in (ROW, ADDED, *REVIEW_COLUMNS)]


def filter_columns(source: Source) -> list[str]:
    return [*own_columns(source), SOURCE, LANGUAGE]


def column_values(source: Source, column: str) -> list[str]:
    """The column's commonest values, as text."""
    return source.query(
        f"""
        SELECT found FROM (SELECT {_identifier(source, column)}::VARCHAR AS found FROM full_reviews)
        WHERE found IS NOT NULL
        GROUP BY ALL ORDER BY count(*) DESC, found LIMIT $most
        """,
        most=MAX_CHOICES,
    )["found"].tolist()


def count_found(source: Source, search: Search) -> tuple[int, float]:
    """How many reviews match, and their mean rating."""
    condition, parameters = _condition(source, search)
    sql = f"SELECT count(*) AS n, avg(rating) AS rating FROM kept WHERE {condition}"
    found = search.scope.query(source, sql, **parameters)
    return int(found["n"][0]), float(found["rating"][0])


def find(source: Source, search: Search, *, order: str = "Newest", limit: int = 20, skip: int = 0) -> pd.DataFrame:
    """The `row` of the matching reviews, with a line for each searched word, clause or dish: `start`, `stop`."""
    condition, parameters = _condition(source, search)
    text = "text" if search.words else "'' AS text"  # reading it for every review is most of the work
    found = search.scope.query(
        source,
        f"SELECT row, {text} FROM kept WHERE {condition} ORDER BY {ORDERS[order]}, row LIMIT $most OFFSET $skip",
        **parameters,
        most=limit,
        skip=skip,
    )
    words = re.compile("|".join(map(re.escape, search.words.split())) or "(?!)", re.IGNORECASE)
    marks = [
        (row, *span)
        for row, text in zip(found[ROW], found["text"].fillna(""), strict=True)
        for span in [match.span() for match in words.finditer(text)] or [(0, 0)]
    ]
    spans = pd.DataFrame(marks, columns=[ROW, "start", "stop"])
    if found.empty or not (search.theme or search.point or search.dish):
        return spans
    table, bound = f"field, point FROM {MENTIONS} WHERE theme = $theme", {"theme": search.theme}
    if search.point:
        table, bound = f"field, point FROM {_SIGNED_POINTS} WHERE point = $point", {"point": search.point}
    elif search.dish:
        table, bound = f"FROM dish_mentions WHERE {SELECTED}", search.dish.parameters
    mentions = source.query(
        f"""
        SELECT row, start, stop, sentiment, {table}
            AND row IN (SELECT unnest($rows)) AND ($tone = 0 OR sign(sentiment) = $tone)
        """,
        rows=found[ROW].tolist(),
        tone=search.tone,
        **bound,
    )
    return found[[ROW]].merge(pd.concat([mentions, spans[spans["stop"] > 0].assign(sentiment=0.0)]), on=ROW)


def clearest(source: Source, search: Search) -> pd.DataFrame:
    """As `find`, for the one among the newest matches that is least likely to be misread.

    Its stars agree with the tone that was asked for, and it has the strongest verdict.
    """
    marks = find(source, search, limit=_CANDIDATES)
    if marks.empty or not (search.tone and "sentiment" in marks):
        return marks[marks[ROW].isin(marks[ROW][:1])]
    strength = (search.tone * marks["sentiment"]).groupby(marks[ROW], sort=False).max()
    stars = quoted(source, strength.index.tolist())["rating"].to_numpy(float)
    best = (strength.clip(upper=2) + 10 * (search.tone * (stars - 3) > 0)).idxmax()
    return marks[(marks[ROW] == best) & (search.tone * marks["sentiment"] == strength[best])]


def found_table(source: Source, search: Search) -> pd.DataFrame:
    """All the matching reviews, for a download."""
    condition, parameters = _condition(source, search)
    return search.scope.query(
        source,
        f"""
        SELECT v.name AS "Restaurant", r.date AS "Date", r.rating AS "Stars", r.headline AS "Headline",
            r.text AS "Review", r.reply AS "Reply"
        FROM (SELECT * FROM kept WHERE {condition}) r JOIN venues v USING (venue_id) ORDER BY r.row
        """,
        **parameters,
    )


def _condition(source: Source, search: Search) -> tuple[str, dict[str, Any]]:
    conditions = ["rating IS NOT NULL" if search.rated else "true"]
    parameters: dict[str, Any] = {}
    for index, word in enumerate(search.words.split()):
        conditions.append(f"(regexp_matches(text, $word{index}, 'il') OR regexp_matches(headline, $word{index}, 'il'))")
        parameters[f"word{index}"] = word
    if search.with_text:
        conditions.append("kept.text IS NOT NULL")
    if search.stars:
        conditions.append("rating IS NOT NULL AND list_contains($stars, greatest(round(rating), 1))")
        parameters["stars"] = list(search.stars)
    if search.theme:
        conditions.append(
            "row IN (SELECT row FROM theme_mentions WHERE theme = $theme AND $tone IN (0, sign(sentiment)))"
        )
        parameters |= {"theme": search.theme, "tone": search.tone}
    if search.point:
        conditions.append("row IN (SELECT row FROM points WHERE point = $point)")
        parameters["point"] = search.point
    if search.rows is not None:
        conditions.append("row IN (SELECT unnest($chosen_rows::INT[]))")
        parameters["chosen_rows"] = list(search.rows)
    if search.dish:
        opinion = f"GROUP BY row HAVING $tone IN (0, {OPINION})"
        conditions.append(f"row IN (SELECT row FROM dish_mentions WHERE {SELECTED} {opinion})")
        parameters |= search.dish.parameters | {"tone": search.tone}
    if search.most_stars:
        conditions.append("rating <= $most_stars")
        parameters["most_stars"] = search.most_stars
    if search.persona:
        conditions.append("user_id IN (SELECT user_id FROM guest_personas WHERE persona = $persona)")
        parameters["persona"] = search.persona
    if search.topics:
        conditions.append(about_sql(search.topics))
    if search.column and search.values:
        column = _identifier(source, search.column)
        conditions.append(f"row IN (SELECT row FROM full_reviews WHERE list_contains($chosen, {column}::VARCHAR))")
        parameters["chosen"] = list(search.values)
    return " AND ".join(conditions), parameters


def _identifier(source: Source, column: str) -> str:
    """SQL cannot bind a column's name, so it must be one of the table's, and is quoted."""
    if column not in filter_columns(source):
        raise UserError(f"The reviews have no column “{column}”.")
    return '"' + column.replace('"', '""') + '"'

"""Finding and quoting single reviews."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from engine.columns import ADDED, FIELD, HEADLINE, LANGUAGE, REVIEW_COLUMNS, ROW, SOURCE, TEXT
from engine.errors import UserError
from engine.insights.dishes.mentions import OPINION, SELECTED, Selection
from engine.insights.scope import ALL, Scope
from engine.insights.sentiment.themes import MENTIONS
from engine.insights.topics.shares import about_sql
from engine.questions import matching
from engine.questions.bit_sets import among
from engine.questions.meaning import CUT_OFF
from engine.questions.opening import has_index
from engine.questions.syntax import parse
from engine.questions.whole_words import spans_in
from engine.sentiment.incidents import counted
from engine.source import Source

MAX_CHOICES = 200  # values offered for a column's filter
ORDERS = {
    "Newest": "date DESC NULLS LAST",
    "Lowest rated": "rating NULLS LAST, date DESC NULLS LAST",
    "Highest rated": "rating DESC NULLS LAST, date DESC NULLS LAST",
    "Longest": "strlen(kept.text) DESC NULLS LAST",
}
BEST = "Best match"  # a further order, for a search with a question
_CANDIDATES = 20
_SIGNED_POINTS = (
    "(SELECT *, if(kind = 'praise', 1, -1) * confidence AS sentiment FROM points JOIN point_catalogue USING (point))"
)


@dataclass(frozen=True, kw_only=True)
class Search:
    """The reviews of a scope that meet every other condition given."""

    scope: Scope = ALL
    question: str = ""  # answered by meaning and by words; see `engine.questions.syntax`
    words: str = ""  # written as a question is, but each must occur whole in the headline or the text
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
    condition, parameters = condition_of(source, search)
    sql = f"SELECT count(*) AS n, avg(rating) AS rating FROM kept WHERE {condition}"
    found = search.scope.query(source, sql, **parameters)
    return int(found["n"][0]), float(found["rating"][0])


def find(source: Source, search: Search, *, order: str = "Newest", limit: int = 20, skip: int = 0) -> pd.DataFrame:
    """The `row` of the matching reviews, with a line for each searched word, clause or dish: `start`, `stop`."""
    condition, parameters = condition_of(source, search)
    if order == BEST:
        rows = search.scope.query(source, f"SELECT row FROM kept WHERE {condition}", **parameters)[ROW]
        ranked = matching.answers(source, search.question)
        found = ranked.loc[ranked[ROW].isin(rows), [ROW]].iloc[skip : skip + limit]
    else:
        sql = f"SELECT row FROM kept WHERE {condition} ORDER BY {ORDERS[order]}, row LIMIT $most OFFSET $skip"
        found = search.scope.query(source, sql, **parameters, most=limit, skip=skip)
    spans = _typed_marks(source, search, found[ROW])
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


def near_misses(source: Source, search: Search, limit: int = 5) -> pd.DataFrame:
    """As `find`, for the reviews that come closest to answering its question and are not counted."""
    missed = matching.candidates(source, search.question)
    missed = missed[missed["score"] < CUT_OFF]
    condition, parameters = condition_of(source, replace(search, question="", rows=None))
    close, bound = among(ROW, missed[ROW], "close")
    rows = search.scope.query(source, f"SELECT row FROM kept WHERE {close} AND {condition}", **parameters, **bound)
    return matching.places(source, search.question, missed[missed[ROW].isin(rows[ROW])].head(limit))


def best_answers(source: Source, question: str, k: int) -> pd.DataFrame:
    """See `Analysis.search`."""
    if k < 1:
        raise UserError(f"k must be 1 or more, not {k}.")
    found = matching.candidates(source, question)
    condition, parameters = among(ROW, found[ROW], "found")
    rows = source.query(f"SELECT row FROM kept WHERE {condition}", **parameters)[ROW]
    best = matching.places(source, question, found[found[ROW].isin(rows)].head(k))
    return best.rename(columns={"stop": "end"})[[ROW, "start", "end", "score", FIELD]]


def clearest(source: Source, search: Search) -> pd.DataFrame:
    """As `find`, for the one among the newest matches that is least likely to be misread.

    Its stars agree with the tone that was asked for, and it has the strongest verdict.
    """
    marks = find(source, search, limit=_CANDIDATES)
    if marks.empty or not (search.tone and "sentiment" in marks):
        return marks[marks[ROW].isin(marks[ROW][:1])]
    strength = (search.tone * marks["sentiment"]).groupby(marks[ROW], sort=False).max()
    sql = "SELECT row, rating FROM reviews WHERE row IN (SELECT unnest($rows))"
    stars = source.query(sql, rows=strength.index.tolist()).set_index(ROW)["rating"].astype(float)[strength.index]
    best = (strength.clip(upper=2) + 10 * (search.tone * (stars - 3) > 0)).idxmax()
    return marks[(marks[ROW] == best) & (search.tone * marks["sentiment"] == strength[best])]


def found_table(source: Source, search: Search) -> pd.DataFrame:
    """All the matching reviews, for a download."""
    condition, parameters = condition_of(source, search)
    return search.scope.query(
        source,
        f"""
        SELECT v.name AS "Restaurant", r.date AS "Date", r.rating AS "Stars", r.headline AS "Headline",
            r.text AS "Review", r.reply AS "Reply"
        FROM (SELECT * FROM kept WHERE {condition}) r JOIN venues v USING (venue_id) ORDER BY r.row
        """,
        **parameters,
    )


def _typed_marks(source: Source, search: Search, rows: pd.Series) -> pd.DataFrame:
    """Where each review holds the typed words or, failing that, the sentence that answers. Else an empty mark."""
    terms = [
        *matching.terms_of(parse(search.words), exact=True),
        *matching.terms_of(parse(search.question), exact=not (search.question and has_index(source))),
    ]
    marks: dict[int, list[tuple[str, int, int]]] = {row: [] for row in rows.tolist()}
    if terms and marks:
        for review in quoted(source, list(marks)).to_dict("records"):
            for field in (TEXT, HEADLINE):
                if isinstance(review[field], str):
                    marks[review[ROW]] += [(field, *span) for span in spans_in(review[field], terms)]
    if search.question:
        found = matching.answers(source, search.question)
        sentences = found["sentence"][found[ROW].isin(rows) & ~found["literal"]]
        for row, *span in matching.sentence_spans(source, sentences).itertuples(index=False) if len(sentences) else ():
            marks[row].insert(0, tuple(span))
    lines = [(row, *mark) for row, own in marks.items() for mark in own or [(TEXT, 0, 0)]]
    return pd.DataFrame(lines, columns=[ROW, FIELD, "start", "stop"])


def condition_of(source: Source, search: Search) -> tuple[str, dict[str, Any]]:
    """SQL over `kept` for all but the scope, and its parameters."""
    conditions = ["rating IS NOT NULL" if search.rated else "true"]
    parameters: dict[str, Any] = {}
    for name, typed in (("words", search.words), ("question", search.question)):
        if typed.strip():
            answering, bound = among(ROW, matching.answers(source, typed, exact=name == "words")[ROW], name)
            conditions.append(answering)
            parameters |= bound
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
        conditions.append(f"row IN (SELECT row FROM {counted(search.point)})")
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

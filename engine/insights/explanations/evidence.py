"""The reviews and visits behind an explanation."""

import pandas as pd

from engine.explain.explainer import Case
from engine.explain.names import distinct
from engine.explain.registry import ranking_explainer
from engine.insights.restaurants.venues import venue_labels
from engine.insights.reviews.search import Search, find
from engine.insights.scope import Scope
from engine.insights.sentiment.themes import MENTIONS
from engine.personality.pseudonyms import pseudonym
from engine.source import Source

TELLING_CLAUSE = 0.08  # in stars
SMALLEST_REASON = 0.03  # as a share of the chance


def catalogue(source: Source) -> pd.Series:
    """A distinct label for every venue id. Lists may hold venues without reviews, which come last."""
    reviewed = venue_labels(source)
    names = source.query("SELECT venue_id, name FROM venues ORDER BY venue_id").set_index("venue_id")["name"]
    labels = pd.concat([reviewed, names.drop(reviewed.index)])
    return pd.Series(list(distinct(labels)), labels.index)


def find_guest(source: Source, name: str) -> str | None:
    """The reviewer id that is, or that goes by, this name."""
    ids = source.query("SELECT DISTINCT user_id FROM kept WHERE user_id IS NOT NULL ORDER BY 1")["user_id"].tolist()
    return next((user_id for user_id in ids if name.strip() in (user_id, pseudonym(user_id))), None)


def driver_quality(source: Source) -> pd.Series:
    """`rmse` and `baseline_rmse` on the `tested` held-out reviews, `named_share` and `base`."""
    return source.table("driver_quality").iloc[0]


def telling_clauses(source: Source, row: int) -> pd.DataFrame:
    """Marks for a quote: the review's points, and its other clauses whose wording moves the stars."""
    return source.query(
        f"""
        WITH made AS (FROM {MENTIONS} WHERE row = $row AND point IS NOT NULL)
        SELECT $row::INT AS row, 0 AS start, 0 AS stop, 0 AS sentiment
        UNION ALL BY NAME SELECT row, field, start, stop, sentiment, point FROM made
        UNION ALL BY NAME SELECT c.row, c.start, c.stop, stars AS sentiment
        FROM clause_stars c ANTI JOIN made m ON m.field = 'text' AND m.start < c.stop AND c.start < m.stop
        WHERE c.row = $row AND abs(stars) >= $least
        ORDER BY field, start, point
        """,
        row=row,
        least=TELLING_CLAUSE,
    )


def reviews_to_explain(source: Source, venue_id: str | None, words: str, *, limit: int = 200) -> pd.DataFrame:
    """The newest reviews with text that match: row, rating, text."""
    rows = find(source, Search(scope=Scope.of(venue_id), words=words, with_text=True), limit=limit)[
        ["row"]
    ].drop_duplicates()
    found = source.query(
        """
        SELECT row, rating, text FROM kept SEMI JOIN driver_features USING (row)
        WHERE row IN (SELECT unnest($rows::INT[]))
        """,
        rows=rows["row"].tolist(),
    )
    return rows.merge(found)


def visits_behind(source: Source, case: Case, *, limit: int = 3) -> pd.DataFrame:
    """The guest's reviews that do most to get the venue on their list: row, venue_id, and the `share` of its chance
    that would go without each."""
    shares = ranking_explainer(source, tested=case.tested).reasons(case)
    shares = shares[shares >= SMALLEST_REASON].head(limit)
    reviews = source.query(
        "SELECT venue_id, max(row) AS row FROM kept WHERE user_id = $user GROUP BY ALL", user=case.user_id
    )
    return pd.DataFrame({"venue_id": shares.index.astype("str"), "share": shares.to_numpy()}).merge(reviews)

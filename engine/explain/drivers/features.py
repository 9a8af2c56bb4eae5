"""The drivers model's features. A feature's key is "<group>:<kind>", and a group is a theme or one of OTHER_GROUPS."""

import numpy as np
import pandas as pd

from engine.columns import ROW, SUB_RATINGS
from engine.recommenders.visits import damped_means
from engine.source import Source

REMARKS, TOPICS, GUEST = "remarks", "topics", "guest"
OTHER_GROUPS = {REMARKS: "General remarks", TOPICS: "Topics", GUEST: "The guest's own habits"}
FOOD = "food"
WORDING = "wording"

# How more of a kind may move the stars: up (1), down (-1) or either way (0), and how the feature reads.
KINDS = {
    WORDING: (1, "tone of the words"),
    "praise": (1, "praise"),
    "complaints": (-1, "complaints"),
    "dish_praise": (1, "praise of named dishes"),
    "dish_complaints": (-1, "complaints about named dishes"),
    "sub_rating": (1, "separate rating"),
    "generosity": (1, "stars given elsewhere"),
    "length": (0, "length of the review"),
}

_GENEROSITY_DAMPING = 3
_FOLDS = 5
_COLUMNS = (ROW, "user_id", "venue_id", "rating", *SUB_RATINGS)

# A clause belongs to its own themes, else to those of its sentence, else to the general remarks.
_WORDING = f"""
    WITH own AS (
        SELECT DISTINCT c.row, c.sentence, c.start, m.theme FROM clause_stars c JOIN ({{mentions}}) m
            ON c.row = m.row AND m.start < c.stop AND c.start < m.stop
    ), tagged AS (
        SELECT row, start, theme FROM own
        UNION ALL
        SELECT c.row, c.start, s.theme FROM (FROM clause_stars ANTI JOIN own USING (row, start)) c
            JOIN (SELECT DISTINCT row, sentence, theme FROM own) s USING (row, sentence)
    )
    SELECT row, coalesce(theme, '{REMARKS}') || ':{WORDING}' AS feature,
        sum((stars / sharers)::DECIMAL(12, 6))::FLOAT AS value
    FROM (SELECT *, count(*) OVER (PARTITION BY row, start) AS sharers
        FROM clause_stars LEFT JOIN tagged USING (row, start))
    GROUP BY ALL
"""
_OPINIONS = """
    SELECT row, {prefix} || CASE WHEN sentiment > 0 THEN 'praise' ELSE 'complaints' END AS feature,
        sum(abs(sentiment)::DECIMAL(12, 6))::FLOAT AS value
    FROM {table} WHERE sentiment != 0 GROUP BY ALL
"""


def review_features(source: Source, topics: dict[str, tuple[int, ...]]) -> pd.DataFrame:
    """The features of every review, indexed by `row`. `topics` maps a topic feature's kind to the topics in it."""
    reviews = source.query(
        f"""
        SELECT * REPLACE (coalesce(words, 0) AS words)
        FROM (SELECT {", ".join(_COLUMNS)} FROM reviews) JOIN splits USING (row) LEFT JOIN text_lengths USING (row)
        ORDER BY row
        """
    )
    mentions = "SELECT row, start, stop, theme FROM theme_mentions"
    queries = [_OPINIONS.format(prefix="theme || ':'", table="theme_mentions")]
    if source.has("dish_mentions"):
        mentions += f" UNION ALL SELECT row, start, stop, '{FOOD}' FROM dish_mentions WHERE kind = 'food'"
        queries.append(_OPINIONS.format(prefix=f"'{FOOD}:dish_'", table="(FROM dish_mentions WHERE kind = 'food')"))
    columns: dict[str, np.ndarray] = {}
    for sql in (_WORDING.format(mentions=mentions), *queries):
        for feature, found in source.query(sql).groupby("feature"):
            columns[str(feature)] = _spread(found[ROW], found["value"], len(reviews))
    if topics:
        shares = source.table("review_topics_blind")
        for kind, numbers in topics.items():
            share = shares[[f"topic_{number}" for number in numbers]].sum(axis=1)
            columns[f"{TOPICS}:{kind}"] = _spread(shares[ROW], share, len(reviews), np.nan)
    for name in SUB_RATINGS:
        if reviews[name].notna().any():
            columns[f"{name.removeprefix('rating_')}:sub_rating"] = reviews[name].to_numpy(np.float32)
    columns[f"{GUEST}:length"] = reviews["words"].to_numpy(np.float32)
    columns[f"{GUEST}:generosity"] = _generosity(reviews)
    return pd.DataFrame(columns, index=reviews[ROW])


def group_of(feature: str) -> str:
    return feature.rpartition(":")[0]


def kind_of(feature: str) -> str:
    return feature.rpartition(":")[2]


def direction_of(feature: str) -> int:
    return 0 if group_of(feature) == TOPICS else KINDS[kind_of(feature)][0]


def _spread(rows: pd.Series, values: pd.Series, n_rows: int, elsewhere: float = 0) -> np.ndarray:
    column = np.full(n_rows, elsewhere, np.float32)
    column[rows] = values
    return column


def _generosity(reviews: pd.DataFrame) -> np.ndarray:
    """How far above a venue's mean the guest rates, from their training reviews in the other folds."""
    generosity = np.zeros(len(reviews), np.float32)
    fold = np.where(reviews["trains"], reviews[ROW] % _FOLDS, _FOLDS)
    guest, guests = pd.factorize(reviews["user_id"])
    venue = pd.factorize(reviews["venue_id"])[0]
    rating = reviews["rating"].to_numpy()
    for each in range(_FOLDS + 1):
        known = reviews["trains"].to_numpy() & (fold != each) & (guest >= 0) & ~np.isnan(rating)
        if known.any():
            above = rating[known] - rating[known].mean()
            above -= damped_means(venue[known], above, venue.max() + 1, 10)[venue[known]]
            generosity[fold == each] = damped_means(guest[known], above, len(guests), _GENEROSITY_DAMPING)[
                guest[fold == each]
            ]
    return generosity

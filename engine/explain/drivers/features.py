"""The drivers model's features.

A feature's key is "<group>:<kind>". A group is a theme or one of OTHER_GROUPS, and a kind a point or one of KINDS.
"""

import numpy as np
import pandas as pd

from engine.columns import ROW, SUB_RATINGS
from engine.questions.bit_sets import among
from engine.reader.points import POINTS, PRAISE
from engine.recommenders.visits import damped_means
from engine.sentiment.mentions import WEIGHED_POINTS
from engine.source import Source

REMARKS, GUEST = "remarks", "guest"
TOPICS = "topics"  # only in a model stored in format 1
OTHER_GROUPS = {REMARKS: "General remarks", TOPICS: "Topics", GUEST: "The guest's own habits"}

# How more of a kind may move the stars: up (1), down (-1) or either way (0), and how the feature reads.
KINDS = {
    "wording": (1, "tone of the words"),
    "sentiment": (1, "the reader's sentiment"),
    "sub_rating": (1, "separate rating"),
    "generosity": (1, "stars given elsewhere"),
    "length": (0, "length of the review"),
    # Only in a model stored in format 1:
    "praise": (1, "praise"),
    "complaints": (-1, "complaints"),
    "dish_praise": (1, "praise of named dishes"),
    "dish_complaints": (-1, "complaints about named dishes"),
}

_WORDING_WEIGHT = 2  # of a star's worth of wording, against a point's own weight
_VERDICT_WEIGHT = 0.5  # of the sentiment of a sentence without a point
_GENEROSITY_DAMPING = 3
_FOLDS = 5
# Ids only tell guests and venues apart, and numbers are quicker to fetch.
_COLUMNS = (
    ROW,
    "hash(user_id) AS guest",
    "user_id IS NULL AS anonymous",
    "hash(venue_id) AS venue",
    "rating",
    *SUB_RATINGS,
)
_BY_REVIEW = ("sentences", "clause_stars", "points")

# Sums are of decimals, which come out the same in any order. In a longer review, each sentence counts for less.
_SENTENCES = """
    SELECT s.row, s.sentence, s.sentiment, coalesce(sum(stars::DECIMAL(12, 6)), 0) AS stars,
        sqrt(count(*) OVER (PARTITION BY s.row)) AS size
    FROM sentences s LEFT JOIN clause_stars c
        ON c.row = s.row AND s.field = 'text' AND c.start >= s.start AND c.start < s.stop
    GROUP BY s.row, s.sentence, s.sentiment
"""
# A sentence's wording is shared among those of its points that lean the same way. A sentence without a point, such as
# "never again", mostly repeats the stars, so the sum of those is shared among the review's points that lean its way.
# Only where there are none is it a general remark.
_STRENGTHS = f"""
    WITH worded AS MATERIALIZED ({_SENTENCES}), verdicts AS MATERIALIZED (
        SELECT row, sum(stars) AS wording, sum((sentiment / size)::DECIMAL(12, 5)) AS sentiment,
            {_WORDING_WEIGHT} * wording + {_VERDICT_WEIGHT} * sum((worded.sentiment / size)::DECIMAL(12, 5)) AS verdict
        FROM worded ANTI JOIN points USING (sentence) GROUP BY row
    ), made AS MATERIALIZED (
        SELECT p.row, point, abs(p.sentiment) / size AS weight, abs(stars) AS worth, abs(verdict) AS verdict_worth,
            if(p.sentiment * stars > 0, confidence, 0) AS claim, sum(claim) OVER (PARTITION BY sentence) AS claims,
            if(p.sentiment * verdict > 0, abs(p.sentiment), 0) AS stake, sum(stake) OVER (PARTITION BY p.row) AS stakes
        FROM {WEIGHED_POINTS} p JOIN worded USING (sentence) LEFT JOIN verdicts v ON v.row = p.row
    ), parts AS (
        SELECT row, point AS kind, weight + if(claim > 0, {_WORDING_WEIGHT} * worth * claim / claims, 0)
            + if(stake > 0, verdict_worth * stake / stakes, 0) AS part
        FROM made
        UNION ALL
        SELECT row, unnest(['wording', 'sentiment']), unnest([wording, sentiment])
        FROM verdicts ANTI JOIN (FROM made WHERE stake > 0) USING (row)
    )
    SELECT row, list_position($kinds, kind)::TINYINT - 1 AS feature, sum(part::DECIMAL(12, 5))::FLOAT AS value
    FROM parts GROUP BY ALL
"""
_SAID = (*(f"{point.theme}:{point.key}" for point in POINTS.values()), f"{REMARKS}:wording", f"{REMARKS}:sentiment")


def review_features(source: Source, *, without: np.ndarray | None = None) -> pd.DataFrame:
    """The features of every kept review with text, indexed by `row`. A point that none of them makes is left out.

    The rows in `without` are passed over, and cost next to nothing.
    """
    reviews = source.query(
        f"""
        SELECT *, words IS NOT NULL AND row IN (SELECT row FROM kept) AS wanted
        FROM (SELECT {", ".join(_COLUMNS)} FROM reviews) JOIN splits USING (row) LEFT JOIN text_lengths USING (row)
        ORDER BY row
        """
    )
    reviews = reviews.assign(generosity=_generosity(reviews)).set_index(ROW).query("wanted")
    sql, parameters = _STRENGTHS, dict[str, object]()
    if without is not None:
        reviews = reviews[~np.isin(reviews.index, without)]
        condition, parameters = among(ROW, reviews.index.to_series(), "rows")
        narrowed = ", ".join(f"{table} AS (FROM main.{table} WHERE {condition})" for table in _BY_REVIEW)
        sql = f"WITH {narrowed} FROM ({sql})"
    strengths = source.query(sql, kinds=[kind_of(feature) for feature in _SAID], **parameters)
    strengths[ROW] = reviews.index.get_indexer(pd.Index(strengths[ROW]))
    columns: dict[str, np.ndarray] = {}
    for feature, found in strengths[strengths[ROW] >= 0].groupby("feature"):
        column = columns[_SAID[int(str(feature))]] = np.zeros(len(reviews), np.float32)
        column[found[ROW]] = found["value"]
    for name in SUB_RATINGS:
        if reviews[name].notna().any():
            columns[f"{name.removeprefix('rating_')}:sub_rating"] = reviews[name].to_numpy(np.float32)
    columns[f"{GUEST}:length"] = reviews["words"].to_numpy(np.float32)
    columns[f"{GUEST}:generosity"] = reviews["generosity"].to_numpy()
    return pd.DataFrame(columns, index=reviews.index, copy=False)


def group_of(feature: str) -> str:
    return feature.rpartition(":")[0]


def kind_of(feature: str) -> str:
    return feature.rpartition(":")[2]


def direction_of(feature: str) -> int:
    kind = kind_of(feature)
    return (1 if POINTS[kind].kind == PRAISE else -1) if kind in POINTS else KINDS[kind][0]


def _generosity(reviews: pd.DataFrame) -> np.ndarray:
    """How far above a venue's mean the guest rates, from their training reviews in the other folds."""
    generosity = np.zeros(len(reviews), np.float32)
    fold = np.where(reviews["trains"], reviews[ROW] % _FOLDS, _FOLDS)
    guest, guests = pd.factorize(reviews["guest"])
    guest[reviews["anonymous"]] = -1
    venue = pd.factorize(reviews["venue"])[0]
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

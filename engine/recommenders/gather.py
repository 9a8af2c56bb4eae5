"""Gathers what the recommenders learn from, out of whichever tables the analysis has."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import DATE, RATING, ROW, SUB_RATINGS, USER_ID, VENUE_ID
from engine.errors import CannotRun
from engine.recommenders.features.keys import topic_subject
from engine.recommenders.id_map import IdMap
from engine.recommenders.visits import Tastes, Visits
from engine.sentiment.review_scores import LEXICON_SCORES
from engine.sentiment.themes import OCCASIONS
from engine.source import Source
from engine.topics.groups import topic_groups

COMMON_POINTS = 16

_COLUMNS = f"row, user_id, venue_id, rating, date, ln(1 + length(text)) AS length, {', '.join(SUB_RATINGS)}"
_KEPT = f"SELECT {_COLUMNS} FROM kept ORDER BY date NULLS FIRST, row"
_TRAINING = f"""
    SELECT {_COLUMNS} FROM reviews SEMI JOIN (SELECT row FROM splits WHERE trains) USING (row)
    ORDER BY date NULLS FIRST, row
"""
_VENUES = "SELECT venue_id, name, cuisine, tags, price, latitude, longitude FROM venues ORDER BY venue_id"
_HELD_OUT = f"""
    SELECT {_COLUMNS} FROM reviews SEMI JOIN (SELECT row FROM splits WHERE split = 'test') USING (row) ORDER BY row
"""
_THEMES = f"""
    SELECT row, theme::VARCHAR AS theme, avg(sentiment) AS sentiment FROM theme_mentions
    WHERE theme::VARCHAR NOT IN {tuple(OCCASIONS)} GROUP BY ALL
"""
_TONE = f"SELECT row, lexicon_score AS overall FROM {LEXICON_SCORES}"
_DISH_TONE = "SELECT row, avg(sentiment) AS dishes FROM dish_mentions GROUP BY row"


class Gathered(NamedTuple):
    """`rows` (n_visits,) is the review behind each visit."""

    visits: Visits
    id_map: IdMap
    rows: np.ndarray


def gather_visits(source: Source, *, training_only: bool = False) -> Gathered:
    """The kept reviews, oldest first, or only those that an evaluated model may learn from.

    Whatever is chosen here (guests, themes, dishes) is chosen from those reviews alone.
    """
    reviews = source.query(_TRAINING if training_only else _KEPT).set_index(ROW)
    users, user_ids = pd.factorize(reviews[USER_ID])
    if not len(user_ids):
        raise CannotRun("Recommenders and personas need to know who wrote each review. The file has no reviewer ids.")
    if reviews[VENUE_ID].nunique() < 2:
        raise CannotRun("Recommenders need reviews of at least two venues to choose between.")
    unnamed = users < 0
    users[unnamed] = len(user_ids) + np.arange(unnamed.sum())

    venues = source.query(_VENUES)
    visits = Visits(
        users=users.astype(np.int32),
        venues=pd.Index(venues[VENUE_ID]).get_indexer(reviews[VENUE_ID]).astype(np.int32),
        ratings=reviews[RATING].to_numpy(float),
        n_users=int(users.max()) + 1,
        venue_facts=venues,
        signals=_signals(source, reviews),
        tastes=_tastes(source, reviews.index) if source.has("review_tastes") else None,
        dates=reviews[DATE].to_numpy("datetime64[s]"),
    )
    id_map = IdMap(pd.DataFrame({USER_ID: user_ids}), venues[[VENUE_ID]], visits.visited())
    return Gathered(visits, id_map, reviews.index.to_numpy())


def held_out_signals(source: Source) -> dict[str, pd.DataFrame]:
    """What the held-out reviews themselves say, in row order. Only figures labelled "after the visit" may use it."""
    return _signals(source, source.query(_HELD_OUT).set_index(ROW))


def _signals(source: Source, reviews: pd.DataFrame) -> dict[str, pd.DataFrame]:
    def aligned(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.astype(np.float32).reindex(reviews.index).dropna(axis=1, how="all")

    signals = {"length": aligned(reviews[["length"]]), "sub_rating": aligned(reviews[list(SUB_RATINGS)])}
    if source.has("review_sentiment"):
        signals["tone"] = aligned(source.query(_TONE).set_index(ROW))
    if source.has("theme_mentions"):
        signals["theme"] = aligned(source.query(_THEMES).pivot(index=ROW, columns="theme", values="sentiment"))
    if source.has("points"):
        signals["point"] = aligned(_common_points(source, reviews))
    if source.has("dish_mentions"):
        signals["dish_tone"] = aligned(source.query(_DISH_TONE).set_index(ROW))
    if source.has("review_topics_blind"):
        signals["topic"] = aligned(_topic_shares(source))
    if source.has("review_personality"):
        traits = source.query("SELECT row, COLUMNS('^(mbti|big5)_') FROM review_personality")
        signals["trait"] = aligned(traits.set_index(ROW))
    return {kind: frame for kind, frame in signals.items() if frame.shape[1]}


def _common_points(source: Source, reviews: pd.DataFrame) -> pd.DataFrame:
    """A column for each of the points that these reviews make most: 1 or 0, and NaN without text."""
    made = source.query("SELECT DISTINCT row, point::VARCHAR AS point FROM points")
    made = made[made[ROW].isin(reviews.index)]
    common = made["point"].value_counts().sort_index().nlargest(COMMON_POINTS).index
    made = made[made["point"].isin(common)]
    marks = np.zeros((len(reviews), len(common)), np.float32)
    marks[~(reviews["length"] > 0)] = np.nan
    marks[reviews.index.get_indexer(made[ROW]), common.get_indexer(made["point"])] = 1
    return pd.DataFrame(marks, reviews.index, common)


def _topic_shares(source: Source) -> pd.DataFrame:
    """A column per topic, or merged group of topics, that the analyst left in."""
    shares = source.table("review_topics_blind").set_index(ROW)
    return pd.DataFrame(
        {
            topic_subject(group.topics): sum(shares[f"topic_{topic}"] for topic in group.topics)
            for group in topic_groups(source)
            if group.in_recommender
        },
        index=shares.index,
    )


def _tastes(source: Source, rows: pd.Index) -> Tastes:
    tastes = source.query("SELECT row, dish::VARCHAR AS dish, weight FROM review_tastes ORDER BY dish, row")
    tastes = tastes[tastes[ROW].isin(rows)]
    dishes = tastes["dish"].value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    places = rows.get_indexer(tastes[ROW]), dishes.get_indexer(tastes["dish"])
    weights = sparse.csr_array((tastes["weight"].to_numpy(np.float32), places), shape=(len(rows), len(dishes)))
    return Tastes(tuple(dishes), weights)

"""Dishes: every mention with its sentiment, and the telling dishes behind taste profiles."""

from pathlib import Path

import pandas as pd
from pandas.util import hash_pandas_object

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.analysis.storage import digest
from engine.columns import LANGUAGE, NAME, ROW
from engine.food import edits
from engine.food.model import FoodModel, ReadTexts
from engine.food.telling import cuisine_importance, select_telling

_DISHES = """
    SELECT dish, min(family) AS family, min(kind) AS kind, min(role) AS role, count(DISTINCT row) AS reviews,
           dish IN (SELECT unnest($discovered::VARCHAR[])) AS discovered
    FROM dish_mentions GROUP BY dish ORDER BY reviews DESC, dish
"""
# Tastes are about what can be ordered, by family: "sauce" and "dessert" say little, and whole names are too rare.
_FAMILY_COUNTS = """
    SELECT row, family AS dish, count(*) AS mentions FROM dish_mentions
    WHERE role NOT IN ('condiment', 'course') GROUP BY ALL
"""
_TRAINING_COUNTS = f"""
    SELECT row, dish, venue_id, cuisine
    FROM ({_FAMILY_COUNTS}) JOIN splits USING (row)
        JOIN (SELECT row, venue_id FROM reviews) USING (row)
        JOIN (SELECT venue_id, cuisine FROM venues) USING (venue_id)
    WHERE fits ORDER BY row, dish
"""
_TASTES = f"""
    SELECT row, dish, ((1 + ln(mentions)) * idf)::FLOAT AS weight
    FROM ({_FAMILY_COUNTS}) JOIN telling_dishes USING (dish) ORDER BY row, dish
"""


def run(context: Context) -> None:
    settings = context.settings.food

    def fit(folder: Path) -> None:
        sample = _texts(context.sample(settings.sample_words, reading=True))
        FoodModel.fit(sample, venues=context.table("venues")[NAME]).save(folder, sample)

    context.progress(0.05, "Looking for dishes that no list holds")
    model = context.fit(fit)
    context.progress(0.5, "Going through the reviews")
    dishes = FoodModel.load(model, context.edits.get(edits.KIND))
    context.map(_apply, model, dishes.matching_edits, reading=True)

    context.progress(0.95, "Choosing the telling dishes")
    n_reviews = context.query("SELECT count(*) AS n FROM splits WHERE fits")["n"].item()
    counts = context.long_query(_TRAINING_COUNTS)
    importance = _importance(context, counts, n_reviews)
    if dishes.edits:  # merges and rejections only rename, so neither the batches nor the forests are done again
        mentions = context.long_query("FROM dish_mentions")
        renamed = dishes.corrected(mentions.assign(was=mentions["family"]))
        context.write("dish_mentions", renamed.drop(columns="was"))
        heirs = renamed.value_counts(["was", "family"]).reset_index().drop_duplicates("was").set_index("was")
        counts, importance = context.long_query(_TRAINING_COUNTS), importance.groupby(heirs["family"]).sum()
    context.write("dishes", context.query(_DISHES, discovered=dishes.new_names))
    telling = select_telling(counts, importance, n_reviews=n_reviews, n_dishes=settings.telling_dishes)
    context.write("telling_dishes", telling)
    context.write("review_tastes", context.long_query(_TASTES))


def _importance(context: Context, counts: pd.DataFrame, n_reviews: int) -> pd.DataFrame:
    """Taken over from the last run if the counts are the same, as they are after a merge or an addition."""
    name = f"importance-{digest(context.method, n_reviews, int(hash_pandas_object(counts).sum()))}.parquet"
    last = context.manifest.stages["food"].output
    if last and (stored := context.root / last.folder / name).exists():
        importance = pd.read_parquet(stored)
    else:
        importance = cuisine_importance(counts, n_reviews=n_reviews, seed=context.settings.seed)
    importance.to_parquet(context.folder / name)
    return importance


def _texts(batch: Batch) -> ReadTexts:
    assert batch.reading
    return ReadTexts(batch.tokens, batch.reading, batch.reviews[LANGUAGE].to_numpy(str))


def _apply(batch: Batch, model: Path, dish_edits: edits.DishEdits) -> dict[str, pd.DataFrame]:
    mentions = FoodModel.load(model, dish_edits).find_unmerged(_texts(batch))
    mentions.insert(0, ROW, batch.reviews[ROW].to_numpy()[mentions.pop("text_index")])
    return {"dish_mentions": mentions}

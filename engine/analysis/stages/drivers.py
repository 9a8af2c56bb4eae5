"""Why each review got its stars: the drivers model's SHAP values, summed by theme."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.analysis.manifest import Output
from engine.analysis.storage import table_path, write_table
from engine.columns import RATING, ROW
from engine.errors import CannotRun
from engine.explain.drivers.explainer import DriversExplainer
from engine.explain.drivers.features import GUEST, OTHER_GROUPS, group_of, review_features
from engine.explain.drivers.model import Drivers
from engine.explain.drivers.wording import WordingModel
from engine.explain.explainer import SAMPLE
from engine.explain.segments import EVERYONE
from engine.explain.values import attribute

MIN_REVIEWS = 100
SAMPLE_WORDS = 1_200_000
_CHUNK = 150_000
_MADE = "points_made"
_POINTS_MADE = """
    SELECT row, hash(row, language, points) AS points FROM reviews SEMI JOIN text_lengths USING (row) LEFT JOIN (
        SELECT row, sum(hash(field::VARCHAR, start, point::VARCHAR, confidence)) AS points FROM points GROUP BY row
    ) USING (row) ORDER BY row
"""


def run(context: Context) -> None:
    rated = context.query(
        """
        SELECT row, rating, trains, split = 'test' AS tests
        FROM kept JOIN splits USING (row) SEMI JOIN text_lengths USING (row)
        WHERE rating IS NOT NULL ORDER BY row
        """
    ).set_index(ROW)
    if rated["trains"].sum() < MIN_REVIEWS:
        raise CannotRun(f"Telling what moves the stars takes {MIN_REVIEWS} reviews with both text and a rating.")
    if rated[RATING].nunique() == 1:
        raise CannotRun("Every review has the same rating, so nothing moves the stars.")

    def fit(folder: Path) -> None:
        sample = context.sample(SAMPLE_WORDS)
        WordingModel.fit(sample.tokens, sample.reviews[ROW].to_numpy(), sample.reviews[RATING].to_numpy()).save(folder)

    seed, effects, made = context.settings.seed, [], context.query(_POINTS_MADE)
    if (last := context.before_corrections()) and made.equals(_made_before(context, last)):
        context.take_over(last)
        return
    context.map(apply, context.fit(fit))
    write_table(context.folder, _MADE, made)
    if earlier := context.before_small_addition():
        context.output.learned_from, context.output.through = earlier.learned_from, earlier.through
        model = Drivers.load(context.root / earlier.folder / "model")
        features, known = _carry_over(context, earlier, model, rated.index, _unchanged(context, earlier, made))
        effects.append(known)
    else:
        features, training = review_features(context), rated[RATING][rated["trains"]]
        model = Drivers.fit(features.loc[training.index], training.to_numpy(), seed=seed)
        context.write("driver_features", features.reset_index())
    model.save(context.folder / "model")

    context.progress(0.96, "Sharing out the stars")
    rows = rated.index.drop(effects[0].index) if effects else rated.index
    effects += [_by_group(model, features.loc[rows[start : start + _CHUNK]]) for start in range(0, len(rows), _CHUNK)]
    by_group = pd.concat(effects).sort_index()
    context.write("driver_effects", by_group.reset_index())
    sample = DriversExplainer(context, model).sample(EVERYONE, SAMPLE, seed=seed)
    context.write(DriversExplainer.table, sample.to_table())
    context.write("driver_quality", _quality(rated, by_group, sample.base))


def apply(batch: Batch, model_folder: Path) -> dict[str, pd.DataFrame]:
    return {"clause_stars": WordingModel.load(model_folder).clause_stars(batch.tokens, batch.reviews[ROW].to_numpy())}


def _made_before(context: Context, earlier: Output) -> pd.DataFrame | None:
    path = table_path(context.root / earlier.folder, _MADE)
    return pd.read_parquet(path) if path.exists() else None


def _unchanged(context: Context, earlier: Output, made: pd.DataFrame) -> np.ndarray:
    """The reviews that have the words and the points that they had."""
    if earlier.model != context.output.model or (before := _made_before(context, earlier)) is None:
        return np.zeros(0, np.int32)
    same = made[ROW][made["points"].isin(before["points"])].to_numpy()
    return same[~np.isin(same, context.unseen_by(earlier))]


def _carry_over(
    context: Context, earlier: Output, model: Drivers, rated: pd.Index, unchanged: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Write all the features. Return those that were worked out anew, and the stored effects that stay as they are.

    They stay for every review that says what it said before, although the guest's habits may have moved.
    """
    folder = context.root / earlier.folder
    stored = pq.read_table(table_path(folder, "driver_features"))
    effects = pd.read_parquet(table_path(folder, "driver_effects")).set_index(ROW)
    explained = effects.index[np.isin(effects.index, rated)]
    settled = np.isin(stored[ROW], explained[np.isin(explained, unchanged)])
    features = review_features(context, without=stored[ROW].to_numpy()[settled])
    features = features.reindex(columns=model.columns, fill_value=0).astype(np.float32).copy()

    before, same = (
        stored.filter(~settled).to_pandas().set_index(ROW).reindex(features.index),
        features.index.isin(explained),
    )
    habits = [name for name in features if group_of(str(name)) == GUEST]
    said = features.columns.drop(habits)
    same &= np.isclose(before[said], features[said], atol=1e-4, equal_nan=True).all(axis=1)
    features.loc[same, habits] = before.loc[same, habits]

    anew = pa.Table.from_pandas(features.reset_index(), preserve_index=False)
    whole = pa.concat_tables([stored if settled.all() else stored.filter(settled), anew.cast(stored.schema)])
    context.write("driver_features", whole if (np.diff(whole[ROW]) > 0).all() else whole.sort_by(ROW))
    return features, effects.loc[explained.difference(features.index[~same], sort=False)]


def _by_group(model: Drivers, features: pd.DataFrame) -> pd.DataFrame:
    effects = attribute(model, features.to_numpy(np.float32)).effects
    groups = pd.get_dummies(features.columns.map(group_of))
    return pd.DataFrame(effects @ groups.to_numpy(float), features.index, groups.columns, np.float32)


def _quality(rated: pd.DataFrame, by_group: pd.DataFrame, base: float) -> pd.DataFrame:
    ratings, sizes = rated[RATING], by_group.abs().mean()
    estimates, tested = (base + by_group.sum(axis=1)).clip(ratings.min(), ratings.max()), ratings[rated["tests"]]
    quality = {
        "tested": len(tested),
        "rmse": np.sqrt(((tested - estimates[tested.index]) ** 2).mean()),
        "baseline_rmse": np.sqrt(((tested - ratings[rated["trains"]].mean()) ** 2).mean()),
        "named_share": sizes.drop(list(OTHER_GROUPS), errors="ignore").sum() / sizes.sum(),
        "base": base,
    }
    return pd.DataFrame([quality])

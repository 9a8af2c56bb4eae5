"""Why each review got its stars: the drivers model's SHAP values, summed by theme."""

from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.analysis.storage import table_path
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

    context.map(apply, context.fit(fit))
    features, seed, effects = review_features(context), context.settings.seed, []
    if earlier := context.before_small_addition():
        folder = context.root / earlier.folder
        context.output.learned_from, context.output.through = earlier.learned_from, earlier.through
        model = Drivers.load(folder / "model")
        features, known = _carried_over(folder, features.reindex(columns=model.columns, fill_value=0), rated.index)
        effects.append(known)
    else:
        training = rated[RATING][rated["trains"]]
        model = Drivers.fit(features.loc[training.index], training.to_numpy(), seed=seed)
    model.save(context.folder / "model")
    context.write("driver_features", features.reset_index())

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


def _carried_over(folder: Path, features: pd.DataFrame, rated: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The features, and the stored effects of the reviews that say what they said before, which stay as they are."""
    stored, effects = (
        pd.read_parquet(table_path(folder, name)).set_index(ROW) for name in ("driver_features", "driver_effects")
    )
    stored, same = stored.reindex(features.index), features.index.isin(effects.index.intersection(rated))
    habits = [name for name in features if group_of(str(name)) == GUEST]
    for name in features.columns.drop(habits):
        same &= np.isclose(stored[name], features[name], atol=1e-4, equal_nan=True)
    features.loc[same, habits] = stored.loc[same, habits]
    return features, effects.loc[features.index[same]]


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

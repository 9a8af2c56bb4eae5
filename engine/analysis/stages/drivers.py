"""Why each review got its stars: the drivers model's SHAP values, summed by theme."""

from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.columns import RATING, ROW
from engine.errors import CannotRun
from engine.explain.drivers.features import OTHER_GROUPS, group_of, review_features
from engine.explain.drivers.model import Drivers
from engine.explain.drivers.wording import WordingModel
from engine.insights.topics import topic_groups

MIN_REVIEWS = 100
SAMPLE_WORDS = 1_200_000
SHAP_SAMPLE = 2_000
_CHUNK = 50_000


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
    groups = topic_groups(context) if context.ran("topics") else []
    topics = {"+".join(map(str, group.topics)): group.topics for group in groups}
    features = review_features(context, topics).loc[rated.index]
    model = Drivers.fit(
        features[rated["trains"]], rated[RATING][rated["trains"]].to_numpy(), seed=context.settings.seed
    )
    model.save(context.folder)

    context.progress(0.96, "Sharing out the stars")
    by_group = pd.concat(
        model.effects(features[start : start + _CHUNK])[0].T.groupby(group_of).sum().T
        for start in range(0, len(features), _CHUNK)
    )
    context.write("driver_effects", by_group.reset_index())
    _write_sample(context, model, features)

    tested = rated[rated["tests"]]
    errors = tested[RATING] - model.predict(features).clip(rated[RATING].min(), rated[RATING].max())[rated["tests"]]
    sizes = by_group.abs().mean()
    quality = {
        "tested": len(tested),
        "rmse": np.sqrt((errors**2).mean()),
        "baseline_rmse": np.sqrt(((tested[RATING] - rated[RATING][rated["trains"]].mean()) ** 2).mean()),
        "named_share": sizes.drop(list(OTHER_GROUPS), errors="ignore").sum() / sizes.sum(),
        "base": model.effects(features[:1])[1],
    }
    context.write("driver_quality", pd.DataFrame([quality]))


def apply(batch: Batch, model_folder: Path) -> dict[str, pd.DataFrame]:
    return {"clause_stars": WordingModel.load(model_folder).clause_stars(batch.tokens, batch.reviews[ROW].to_numpy())}


def _write_sample(context: Context, model: Drivers, features: pd.DataFrame) -> None:
    """Each feature's value and effect for some of the reviews, in the layout of the forecast's `shap_values`."""
    sample = features.sample(min(SHAP_SAMPLE, len(features)), random_state=context.settings.seed).sort_index()
    long = pd.DataFrame({"value": sample.stack(), "effect": model.effects(sample)[0].stack()})
    context.write("driver_shap", long.rename_axis([ROW, "feature"]).reset_index())

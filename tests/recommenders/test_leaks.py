"""Through every stage: what held-out reviews say has no way into the forecasts of them."""

import numpy as np
import pandas as pd

from engine.recommenders.registry import MODELS
from sample_data import city

TEXT_STAGES = ("sentiment", "food", "topics", "personality")


def test_changing_held_out_reviews_changes_no_held_out_forecast(analyse):
    reviews, venues = city.generate(scale=0.1)
    rng = np.random.default_rng(0)
    test = rng.random(len(reviews)) < 0.2
    reviews["split"] = np.where(test, "test", "train")
    changed = reviews.copy()
    for column in reviews.filter(like="rating"):
        changed.loc[test, column] = 6 - reviews.loc[test, column]
    swapped = rng.permutation(reviews.loc[test, "text"].fillna("").to_numpy())
    changed.loc[test, "text"] = [
        f"We ordered the zorblat pie and it was dreadful, so glumpy. {text}" for text in swapped
    ]

    before = analyse(reviews, venues, folder="before", split_column="split")
    after = analyse(changed, venues, folder="after", split_column="split")

    assert {before.stages[stage] for stage in (*TEXT_STAGES, "evaluation")} == {"done"}
    forecasts = before.table("forecasts")
    assert len(forecasts) > 100
    assert set(forecasts.columns) == {"row", *(name for name, entry in MODELS.items() if entry.forecasts_stars)}
    pd.testing.assert_frame_equal(after.table("forecasts"), forecasts, check_exact=True)
    # The serving models learn from every review, so the change did arrive.
    pairs = before.table("reviews")[["user_id", "venue_id"]]
    assert not np.allclose(before.predict(pairs), after.predict(pairs))

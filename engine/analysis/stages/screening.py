"""Decides which reviews count, and which the models may learn from."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object

from engine.analysis.context import Context
from engine.analysis.storage import digest, table_path
from engine.columns import ADDED, ROW, USER_ID
from engine.ingest.screening.screen import Screen, below_minimums, suspects_left_out
from engine.ingest.splits import draw_held_out, given_held_out, latest_held_out

_REVIEWS = """
    SELECT COLUMNS(lambda name: name IN
        ('row', 'user_id', 'venue_id', 'rating', 'text', 'date', 'date_precision', 'added', $split_column))
    FROM full_reviews
"""
_VENUES = "SELECT * FROM venues ORDER BY venue_id"


def run(context: Context) -> None:
    settings, restored = context.settings, context.edits.get("restored")
    reviews = context.long_query(_REVIEWS, split_column=settings.split_column or ROW)
    reviews = reviews.sort_values(ROW, ignore_index=True)
    if settings.split_column:
        held_out = given_held_out(reviews, settings.split_column)
    elif settings.split != "random":
        share = settings.test_share if settings.split == "time" else None
        held_out = latest_held_out(reviews, test_share=share, seed=settings.seed)
    else:
        held_out = draw_held_out(reviews, test_share=settings.test_share, seed=settings.seed)
    earlier = _earlier_splits(context, reviews)
    if settings.split == "random" and not settings.split_column:  # changed stars would otherwise change the draw
        held_out = held_out.mask(earlier["split"].notna(), earlier["split"] == "test")
    screen = Screen(reviews, context.table("venues"))

    def reasons(evidence: pd.DataFrame, decisions: Mapping[str, bool], counted: pd.DataFrame) -> pd.Series:
        """Why each review is left out, or null."""
        fakes = suspects_left_out(evidence, settings.screening, decisions)
        suspects = reviews[USER_ID][reviews[USER_ID].isin(list(fakes))]
        return (
            below_minimums(counted, settings.screening)
            .reindex(reviews.index)
            .mask(reviews.index.isin(suspects.index), suspects.map(fakes))
        )

    context.progress(0.5, "Looking for fake reviewers")
    evidence = screen.evidence()
    left_out = reviews[[ROW]].assign(reason=reasons(evidence, restored, reviews)).dropna()

    # What a model learns from is screened apart, so that no held-out text or rating has a say in it. Text models
    # also ignore what later additions bring or change, and the analyst's decisions, so none makes them fit again.
    training, fitting = ~held_out, reviews[ADDED] <= context.fitted_through
    in_training = screen.evidence(training) if held_out.any() else evidence
    if (earlier["split"].notna() & ((earlier["split"] == "test") == held_out))[fitting].all():
        fits = fitting & earlier["fits"].eq(True)
    else:
        in_fitting = in_training if fitting.all() else screen.evidence(training & fitting)
        fits = training & fitting & reasons(in_fitting, {}, reviews[fitting]).isna()
    splits = reviews[[ROW]].assign(
        split=np.where(held_out, "test", "train"),
        trains=training & reasons(in_training, restored, reviews).isna(),
        fits=fits,
    )
    context.write("screening", evidence.assign(**{ROW: reviews[ROW].to_numpy()[evidence[ROW]]}))
    context.write("left_out", left_out)
    context.write("splits", splits)
    # An addition that brings a venue or moves the split is never a small one.
    settled = context.query(_VENUES), splits.loc[fitting, ["split", "fits"]]
    context.output.basis = digest(context.output.basis, [int(hash_pandas_object(each).sum()) for each in settled])


def _earlier_splits(context: Context, reviews: pd.DataFrame) -> pd.DataFrame:
    """The `split` and `fits` that each review had before the latest additions, or null."""
    if last := context.before_additions():
        splits = pd.read_parquet(table_path(context.root / last.folder, "splits")).set_index(ROW)
        return splits.reindex(reviews[ROW]).set_axis(reviews.index)
    return pd.DataFrame(index=reviews.index, columns=["split", "fits"])

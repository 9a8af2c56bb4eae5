"""Add a newer export to the reviews that an analysis already has."""

import pandas as pd

from engine.ingest.dataset import Dataset


def add_reviews(old: Dataset, new: Dataset) -> Dataset:
    """Append the reviews of `new` that `old` lacks; old rows keep their positions."""
    key = ["user_id", "venue_id", "rating", "text"]
    unseen = new.reviews[~pd.MultiIndex.from_frame(new.reviews[key]).isin(pd.MultiIndex.from_frame(old.reviews[key]))]
    reviews = pd.concat([old.reviews, unseen], ignore_index=True)
    venues = pd.concat([old.venues, new.venues]).drop_duplicates("venue_id", ignore_index=True)
    return Dataset(reviews, venues, old.set_aside, old.report.model_copy(update={"kept": len(reviews)}))

"""Read review files into a Dataset."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from engine.ingest.dataset import REVIEW_TYPES, VENUE_TYPES, Dataset, conform
from engine.ingest.report import Report


def _load(path: Path) -> pd.DataFrame:
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return pd.read_csv(path, dtype={"user_id": str, "venue_id": str, "review_id": str})


def read_reviews(files: str | Path | Sequence[str | Path], *, venues: str | Path | None = None) -> Dataset:
    """Read CSV or Parquet files that use Aftertaste's own column names."""
    paths = [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
    raw = pd.concat([_load(path) for path in paths], ignore_index=True).rename(columns={"title": "headline"})
    if "date" in raw:
        raw["date"] = pd.to_datetime(raw["date"])
    reviews = conform(raw, REVIEW_TYPES)
    reviews["text"] = reviews["text"].mask(reviews["text"] == "")
    reviews["venue_id"] = reviews["venue_id"].fillna(paths[0].stem)
    reviews["review_id"] = reviews["review_id"].fillna(reviews.index.astype("str").to_series())
    reviews.loc[reviews["date"].notna(), "date_precision"] = "day"
    reviews.loc[reviews["text"].notna(), "language"] = "en"
    reviews.loc[reviews["text"].str.contains("[一-鿿]"), "language"] = "zh"

    table = _load(Path(venues)) if venues else pd.DataFrame({"venue_id": pd.Series(dtype="str")})
    table = table.merge(reviews[["venue_id"]].drop_duplicates(), how="outer")
    if "price" in table and table["price"].dtype == "str":
        table["price"] = table["price"].str.len()
    table = conform(table, VENUE_TYPES)
    table["name"] = table["name"].fillna(table["venue_id"])
    table["tags"] = table["tags"].fillna(table["cuisine"])
    table["cuisine"] = table["cuisine"].str.replace(r"\|.*", "", regex=True)
    table["price"] = table["price"].where(table["price"].between(1, 4))
    report = Report(rows=len(reviews), kept=len(reviews), languages=reviews["language"].value_counts().to_dict())
    return Dataset(reviews, table, report=report)

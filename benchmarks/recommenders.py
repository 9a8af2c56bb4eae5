"""Every recommender scored from outside, through the public calls, as Markdown tables.

    python benchmarks/recommenders.py DATA

DATA holds reviews/{phoenix_core,los_angeles_core,phoenix}/{reviews,venues}.parquet, with a column `split`.
The analyses see the training rows only. Lists may hold inactive venues, since the test visits are in the past.
"""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from markdown_tables import Table, print_tables
from scipy import sparse

import engine
from engine.analysis.analysis import Analysis
from engine.evaluation.metrics import list_successes
from engine.insights.recommenders.comparison import fitted_models
from engine.recommenders.registry import MODELS

SETS = ("phoenix_core", "los_angeles_core")
STAGES = ("recommenders", "evaluation", "explain")
RANKER_ONLY = engine.Settings(skip=("tokens", "personas", "evaluation"), recommenders={"models": ("ranker",)})
SCRATCH = TemporaryDirectory()


def rows_of(data: Path, name: str, split: str) -> pd.DataFrame:
    reviews = pd.read_parquet(data / "reviews" / name / "reviews.parquet")
    return reviews[reviews.pop("split") == split]


@cache
def analysed(data: Path, name: str) -> Analysis:
    file = Path(SCRATCH.name, f"{name}.parquet")
    rows_of(data, name, "train").to_parquet(file)
    dataset = engine.read_reviews([file], venues=data / "reviews" / name / "venues.parquet")
    return engine.analyze(dataset, file.with_suffix(""), settings=None if name in SETS else RANKER_ONLY)


def scores(analysis: Analysis, test: pd.DataFrame, model: str) -> dict[str, float]:
    known = test[(test["rating"] >= 4) & test["user_id"].isin(analysis.table("reviews")["user_id"])]
    guests, ids = pd.factorize(known["user_id"])
    venues = pd.Index(pd.concat([analysis.table("venues")["venue_id"], known["venue_id"]]).unique())
    liked = sparse.csr_array(
        (np.ones(len(known)), (guests, venues.get_indexer(known["venue_id"]))), shape=(len(ids), len(venues))
    )
    lists = venues.get_indexer(analysis.recommend(ids, model=model, include_inactive=True)["venue_id"]).reshape(
        len(ids), 10
    )
    rmse = np.nan
    if MODELS[model].forecasts_stars:
        rmse = np.sqrt(np.mean((analysis.predict(test, model) - test["rating"].to_numpy(float)) ** 2))
    return {"RMSE": rmse, "nDCG@10": list_successes(lists, liked)["ndcg@10"].mean()}


def quality(data: Path) -> Table:
    """On the test rows, with default settings"""
    tests = {name: rows_of(data, name, "test") for name in SETS}
    for model in fitted_models(analysed(data, SETS[0])):
        row: dict[str, object] = {"Model": f"`{model}`"}
        for name, test in tests.items():
            found = scores(analysed(data, name), test, model)
            row |= {f"{metric}, {name}": "–" if np.isnan(value) else f"{value:.4f}" for metric, value in found.items()}
        yield row


def seconds(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def speed(data: Path) -> Table:
    """The default list, from loaded models. On phoenix only the ranker is fitted, without text"""
    for name in ("phoenix_core", "phoenix"):
        analysis = analysed(data, name)
        guests = analysis.table("reviews")["user_id"].drop_duplicates()
        one = [seconds(analysis.recommend, [guest]) for guest in guests.sample(51, random_state=0)]
        yield {
            "Set": name,
            "Guests": len(guests),
            "Fit, compare and explain (s)": float(sum(analysis.records[stage].seconds or 0 for stage in STAGES)),
            "One guest's top 10 (ms)": 1000 * np.median(one),
            "Every guest's (s)": seconds(analysis.recommend, guests),
        }


if __name__ == "__main__":
    print_tables(__doc__, quality, speed)

"""The recommenders scored from outside, through the public calls, and beside tuned peers, as Markdown tables.

    python benchmarks/recommenders.py DATA

DATA holds reviews/NAME/{reviews,venues}.parquet, with a column `split`, for each name in SETS, and for phoenix. The
analyses see the training rows only.
"""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from markdown_tables import Table, print_tables
from recommender_peers import LISTS, STARS, best_peer, ndcg

import engine
from engine.analysis.analysis import Analysis
from engine.evaluation.bootstrap import Bootstrap, interval
from engine.ingest.splits import latest_held_out
from engine.insights.recommenders.comparison import fitted_models
from engine.recommenders.registry import MODELS

DATED = ("phoenix_core", "los_angeles_core", "movielens")
SUB_RATED = "opentable_subratings"
SETS = (*DATED, SUB_RATED, "kakao_cafes_ko")
SUB_RATINGS = ("food", "service", "atmosphere", "value")
UNUSED = ("drivers", "personas", "evaluation", "explain")
EVERY_MODEL = engine.Settings(skip=UNUSED, full_comparison=True)
DEFAULT_MODELS = engine.Settings(skip=UNUSED, recommenders={"models": ("hybrid", "ranker")})
RANKER_ONLY = engine.Settings(skip=(*UNUSED, "tokens"), recommenders={"models": ("ranker",)})
SCRATCH = TemporaryDirectory()


@cache
def rows_of(data: Path, name: str, split: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training and the test rows: by the file's "random" split, or with the latest fifth held out by "time"."""
    reviews = pd.read_parquet(data / "reviews" / name / "reviews.parquet")
    held_out = reviews.pop("split") == "test"
    if split == "time":
        held_out = latest_held_out(reviews, test_share=0.2, seed=0)
    return reviews[~held_out], reviews[held_out]


@cache
def analysed(data: Path, name: str, split: str = "random", without: tuple[str, ...] = ()) -> Analysis:
    file = Path(SCRATCH.name, f"{'-'.join((name, split, *without))}.parquet")
    rows_of(data, name, split)[0].drop(columns=list(without)).to_parquet(file)
    dataset = engine.read_reviews([file], venues=data / "reviews" / name / "venues.parquet")
    settings = (
        RANKER_ONLY if name not in SETS else EVERY_MODEL if name in DATED and split == "random" else DEFAULT_MODELS
    )
    return engine.analyze(dataset, file.with_suffix(""), settings=settings)


def squared_errors(analysis: Analysis, test: pd.DataFrame, model: str) -> np.ndarray:
    return (analysis.predict(test, model) - test["rating"].to_numpy(float)) ** 2


def list_quality(analysis: Analysis, train: pd.DataFrame, test: pd.DataFrame, model: str, *, inactive: bool) -> float:
    def lister(guests: pd.Index, venues: pd.Index) -> np.ndarray:
        lists = analysis.recommend(guests, model=model, include_inactive=inactive)
        ranked = lists.pivot(index="user_id", columns="rank", values="venue_id").reindex(guests)
        return venues.get_indexer(ranked.to_numpy().ravel()).reshape(ranked.shape)

    return ndcg(train, test, lister)


def against_peers(data: Path) -> Table:
    """The default forecast and list against the best tuned peer"""
    for name, split in [*((name, "random") for name in SETS), *((name, "time") for name in DATED)]:
        analysis, (train, test) = analysed(data, name, split), rows_of(data, name, split)
        stars, lists = best_peer(STARS, train, test), best_peer(LISTS, train, test)
        rmse = np.sqrt(squared_errors(analysis, test, "hybrid").mean())
        active, every = (list_quality(analysis, train, test, "ranker", inactive=each) for each in (False, True))
        yield {
            "Set": f"`{name}`",
            "Split": split,
            "RMSE, peer": f"{stars.score:.4f} ({stars.peer})",
            "`hybrid`": f"{rmse:.4f} ({rmse / stars.score:.3f}x)",
            "nDCG@10, peer": f"{lists.score:.4f} ({lists.peer})",
            "`ranker`": f"{every:.4f} ({every / lists.score:.2f}x)",
            "Active venues only": f"{active:.4f} ({active / lists.score:.2f}x)",
        }


def every_model(data: Path) -> Table:
    """RMSE and nDCG@10 on the random split. Lists may hold inactive venues, since the test visits are in the past"""
    for model, entry in MODELS.items():
        row: dict[str, object] = {"Model": f"`{model}`"}
        for name in DATED:
            analysis, (train, test) = analysed(data, name, "random"), rows_of(data, name, "random")
            rmse = quality = "–"
            if model in fitted_models(analysis):
                quality = f"{list_quality(analysis, train, test, model, inactive=True):.4f}"
                rmse = f"{np.sqrt(squared_errors(analysis, test, model).mean()):.4f}" if entry.forecasts_stars else "–"
            row |= {f"RMSE, `{name}`": rmse, f"nDCG@10, `{name}`": quality}
        yield row


def sub_ratings(data: Path) -> Table:
    """Whether the sub-ratings of other reviews help the hybrid"""
    test = rows_of(data, SUB_RATED, "random")[1]
    lacking, whole = (
        squared_errors(analysed(data, SUB_RATED, "random", without), test, "hybrid") for without in (SUB_RATINGS, ())
    )
    bootstrap = Bootstrap(test["user_id"].to_numpy(), seed=0)
    low, high = interval(np.sqrt(bootstrap.means(lacking)) - np.sqrt(bootstrap.means(whole)))
    yield {
        "RMSE without": f"{np.sqrt(lacking.mean()):.4f}",
        "With": f"{np.sqrt(whole.mean()):.4f}",
        "Gain, 95% interval": f"{low:.4f} to {high:.4f}",
    }


def seconds(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def speed(data: Path) -> Table:
    """The default list, from loaded models. On phoenix only the ranker is fitted, without text"""
    for name in ("phoenix_core", "phoenix"):
        analysis = analysed(data, name, "random")
        guests = analysis.table("reviews")["user_id"].drop_duplicates()
        one = [seconds(analysis.recommend, [guest]) for guest in guests.sample(51, random_state=0)]
        yield {
            "Set": name,
            "Guests": len(guests),
            "One guest's top 10 (ms)": 1000 * np.median(one),
            "Every guest's (s)": seconds(analysis.recommend, guests),
        }


if __name__ == "__main__":
    print_tables(__doc__, against_peers, every_model, sub_ratings, speed)

"""Accuracy of the drivers model, and the speed of the explanations, as Markdown tables.

    python benchmarks/explanations.py DATA

DATA holds reviews/<set>/reviews.parquet and venues.parquet.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

from markdown_tables import Table, print_tables

import engine
from engine.analysis.analysis import Analysis
from engine.explain.segments import EVERYONE, Segment
from engine.insights.explanations.cases import explain_many, explain_one, explained_models, strongest_partner
from engine.insights.explanations.effects import importance
from engine.insights.explanations.evidence import driver_quality


def analysed(folder: Path, out: str, *settings: str) -> Analysis:
    dataset = engine.read_reviews([folder / "reviews.parquet"], venues=folder / "venues.parquet")
    return engine.analyze(dataset, out, settings=engine.Settings().changed(settings))


def drivers(data: Path) -> Table:
    """The drivers model on the file's own test rows"""
    with tempfile.TemporaryDirectory() as out:
        settings = "split_column=split", "skip=sentiment,food,topics,recommenders,personality,personas"
        quality = driver_quality(analysed(data / "reviews" / "phoenix_core", out, *settings))
    yield {
        "Set": "phoenix_core",
        "Test reviews": int(quality["tested"]),
        "RMSE": quality["rmse"],
        "Plain average": quality["baseline_rmse"],
        "Share in named themes": quality["named_share"],
    }


def speed(data: Path) -> Table:
    """Seconds on phoenix_core, once the model is loaded"""
    with tempfile.TemporaryDirectory() as out:
        settings = "recommenders.models=bias,hybrid,ranker", "skip=evaluation"
        analysis = analysed(data / "reviews" / "phoenix_core", out, *settings)
        for model in explained_models(analysis):
            sample = explain_many(analysis, model)
            case, name = sample.case(0), importance(sample, "name")["name"][0]
            calls = {
                "Everything": partial(explain_many, analysis, model),
                "One venue": partial(explain_many, analysis, model, Segment((str(case.venue_id),))),
                "Interaction": partial(strongest_partner, analysis, model, EVERYONE, name),
                "One case": partial(explain_one, analysis, model, case),
            }
            explain_one(analysis, model, case)
            yield {"Model": model, **{what: seconds(call) for what, call in calls.items()}}


def seconds(call: partial) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


if __name__ == "__main__":
    print_tables(__doc__, drivers, speed)

"""What the screening finds in real reviews, how many planted fakes it catches, and how long it takes.

python benchmarks/screening.py DATA

DATA/reviews/<name>/ holds reviews.parquet and venues.parquet.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import engine
from engine.analysis.stage_list import STAGES
from engine.ingest.dataset import Dataset
from engine.ingest.screening.screen import Screen
from engine.insights import screening

CORPORA = ("phoenix", "los_angeles", "yelp", "london", "meituan")
PLANTED = 50


def read(folder: Path) -> Dataset:
    return engine.read_reviews([folder / "reviews.parquet"], venues=folder / "venues.parquet")


def found(name: str, dataset: Dataset) -> str:
    settings = engine.Settings(skip=tuple(stage for stage in STAGES if stage != "screening"))
    with tempfile.TemporaryDirectory() as scratch:
        analysis = engine.analyze(dataset, scratch, settings=settings)
        totals, cases = screening.totals(analysis), screening.cases(analysis, settings.screening)
        seconds = analysis.records["screening"].seconds
    doubtful = cases[~cases["clear"]]
    return (
        f"| {name} | {totals.reviews:,} | {cases['clear'].sum()} | {totals.suspects} "
        f"({totals.suspects / totals.reviewers:.3%}) | {len(doubtful)} | {(doubtful['rule'] == 'burst').sum()} "
        f"| {seconds:.1f} |"
    )


def caught_copies(dataset: Dataset, changed: float, random: np.random.Generator) -> float:
    """The share of new accounts that are flagged after reposting a real review with some words replaced."""
    reviews = dataset.reviews
    copies = reviews[reviews["text"].str.count(" ") >= 30].sample(4 * PLANTED, random_state=0)

    def reworded(text: str) -> str:
        words = np.array(text.split(), object)
        words[random.choice(len(words), round(changed * len(words)), replace=False)] = "reworded"
        return " ".join(words)

    copies = copies.assign(user_id=[f"planted {i}" for i in range(len(copies))], text=copies["text"].map(reworded))
    evidence = Screen(pd.concat([reviews, copies]), dataset.venues).evidence()
    return copies["user_id"].isin(evidence["user_id"]).mean()


def caught_bursts(dataset: Dataset, size: int, stars: int, random: np.random.Generator) -> float:
    """The share of weeks with `size` new accounts, one week at each of many venues, that are flagged."""
    reviews = dataset.reviews
    weeks = reviews.groupby("venue_id").sample(1, random_state=0).head(PLANTED)
    planted = weeks.loc[weeks.index.repeat(size)].assign(text="", rating=stars)
    planted["user_id"] = [f"planted {i}" for i in range(len(planted))]
    planted["date"] += pd.to_timedelta(random.integers(0, 7, len(planted)), "D")
    evidence = Screen(pd.concat([reviews, planted]), dataset.venues).evidence()
    return planted["user_id"].isin(evidence["user_id"]).groupby(planted["venue_id"]).any().mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "reviews"
    print("| Data | Reviews | Clear cases | Reviewers left out | Doubtful cases | of them bursts | Seconds |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in CORPORA:
        print(found(name, read(folder / name)))

    london, random = read(folder / "london"), np.random.default_rng(0)
    print("\n| Planted in london | Flagged |\n|---|--:|")
    for changed in (0, 0.05, 0.1):
        print(f"| A copy with {changed:.0%} of its words replaced | {caught_copies(london, changed, random):.0%} |")
    for size, stars in ((10, 1), (10, 5), (20, 5)):
        print(f"| {size} new accounts giving {stars} in a week | {caught_bursts(london, size, stars, random):.0%} |")


if __name__ == "__main__":
    main()

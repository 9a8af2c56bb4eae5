"""What the screening finds in real reviews, how many planted fakes it catches, and how long it takes.

python benchmarks/screening.py DATA

DATA/reviews/<name>/ holds reviews.parquet and venues.parquet.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from markdown_tables import Table, print_tables

import engine
from engine.analysis.stage_list import STAGES
from engine.ingest.dataset import Dataset
from engine.ingest.screening.screen import Screen
from engine.insights.reviews import screening
from sample_data import city

CORPORA = ("phoenix", "los_angeles", "yelp", "london", "meituan")
PLANTED = 50


def read(folder: Path) -> Dataset:
    return engine.read_reviews([folder / "reviews.parquet"], venues=folder / "venues.parquet")


def found(data: Path) -> Table:
    """Cases in real reviews, and the seconds that the whole stage takes."""
    settings = engine.Settings(skip=tuple(stage for stage in STAGES if stage != "screening"))
    for name in CORPORA:
        with tempfile.TemporaryDirectory() as scratch:
            analysis = engine.analyze(read(data / "reviews" / name), scratch, settings=settings)
            totals, cases = screening.totals(analysis), screening.cases(analysis, settings.screening)
            reviews, reviewers = screening.screened(analysis)
            yield {
                "Data": name,
                "Reviews": reviews,
                "Clear cases": cases["clear"].sum(),
                "Reviewers left out": f"{totals.suspects} ({totals.suspects / reviewers:.3%})",
                "Doubtful cases": (~cases["clear"]).sum(),
                "of them bursts": (cases["rule"] == "burst").sum(),
                "Seconds": f"{analysis.records['screening'].seconds:.1f}",
            }


def planted(data: Path) -> Table:
    """Fakes planted among the london reviews."""
    london, random = read(data / "reviews" / "london"), np.random.default_rng(0)
    for changed in (0, 0.05, 0.1):
        share = caught_copies(london, changed, random)
        yield {"Planted": f"A copy with {changed:.0%} of its words replaced", "Flagged": f"{share:.0%}"}
    for size, stars in ((10, 1), (10, 5), (20, 5)):
        share = caught_bursts(london, size, stars, random)
        yield {"Planted": f"{size} {stars}-star ratings from new accounts in a week", "Flagged": f"{share:.0%}"}


def demo_city(data: Path) -> Table:
    """Seconds to generate the demo city."""
    start = time.perf_counter()
    reviews, _ = city.generate()
    yield {"Reviews": len(reviews), "Seconds": time.perf_counter() - start}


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
    extra = weeks.loc[weeks.index.repeat(size)].assign(text="", rating=stars)
    extra["user_id"] = [f"planted {i}" for i in range(len(extra))]
    extra["date"] += pd.to_timedelta(random.integers(0, 7, len(extra)), "D")
    evidence = Screen(pd.concat([reviews, extra]), dataset.venues).evidence()
    return extra["user_id"].isin(evidence["user_id"]).groupby(extra["venue_id"]).any().mean()


if __name__ == "__main__":
    print_tables(__doc__, found, planted, demo_city)

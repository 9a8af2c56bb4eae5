"""Accuracy and speed of finding dishes, as Markdown tables.

    python benchmarks/dishes.py DATA

DATA holds reviews/<set>/reviews.parquet and food_spans/*.jsonl.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from markdown_tables import Table, print_tables

import engine
from engine.analysis.stage_list import STAGES
from engine.food.api import find_foods, read_dishes
from engine.food.discovery import discover
from engine.food.matching import FoodMatcher, listed_matcher
from engine.food.vocabulary import Role, listed_forms
from engine.food.votes import Votes

GENERIC = {"food", "foods", "meal", "meals", "dish", "dishes", "menu", "drink", "drinks", "portions", "lunch", "dinner"}
TIMED = ("tokens", "reader", "food")


def labelled(data: Path, name: str) -> list[dict]:
    lines = (data / "food_spans" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def overlaps(rows: list[dict]) -> tuple[pd.DataFrame, int, int]:
    """The pairs of a labelled and a found span that touch, and how many spans there are of each kind."""
    spans = [(i, *span[:2], *(span[2:] or [""])) for i, row in enumerate(rows) for span in row["spans"]]
    spans = [span for span in spans if rows[span[0]]["text"][span[1] : span[2]].lower() not in GENERIC]
    gold = pd.DataFrame(spans, columns=["text_index", "first", "stop", "polarity"])
    gold = gold.drop_duplicates(["text_index", "first", "stop"], keep="last").reset_index(names="gold")
    found = find_foods([row["text"] for row in rows]).reset_index(names="found")
    return gold.merge(found).query("start < stop and first < end"), len(gold), len(found)


def names(data: Path) -> Table:
    """Every food mention in Yelp reviews"""
    for name in ("yelp_train", "yelp_test"):
        pairs, n_gold, n_found = overlaps(labelled(data, name))
        precision, recall = pairs["found"].nunique() / n_found, pairs["gold"].nunique() / n_gold
        exact = 2 * len(pairs.query("start == first and end == stop")) / (n_gold + n_found)
        scores = {"Exact F1": exact, "Overlap F1": 2 * precision * recall / (precision + recall)}
        yield {"Set": name, **scores, "Precision": precision, "Recall": recall}


def targets(data: Path) -> Table:
    """SemEval-2016's food and drink opinion targets"""
    for name in ("semeval2016_train", "semeval2016_test", "semeval2016_fr_test", "semeval2016_es_test"):
        pairs, n_gold, _ = overlaps(labelled(data, name))
        judged = pairs.drop_duplicates("gold").query("polarity in ('positive', 'negative')")
        right = ((judged["sentiment"] >= 0) == (judged["polarity"] == "positive")).groupby(judged["polarity"])
        yield {"Set": name, "Found": pairs["gold"].nunique() / n_gold, "Polarity, balanced": right.mean().mean()}


def rediscovery(data: Path) -> Table:
    """Listed one-word dishes, taken out of the vocabulary and looked for in phoenix_core"""
    reviews = pd.read_parquet(data / "reviews" / "phoenix_core" / "reviews.parquet").query("split == 'train'")
    tokens, reading, _ = read_dishes(reviews["text"].dropna().sample(20_000, random_state=0))
    units = listed_matcher().units(tokens)
    counts = Counter(listed_forms()[form].entry for form in units.phrase)
    rare = sorted(entry for entry, n in counts.items() if n <= 200 and entry.role == Role.DISH and entry.name.isalpha())
    hidden = set(rare[::2])
    matcher = FoodMatcher([form for form in listed_forms() if form.entry not in hidden])
    learned = discover(tokens, Votes.of(tokens, reading), matcher)
    spellings = {spelling for entry in learned for spelling in entry.spellings}
    for low, high in ((1, 2), (3, 9), (10, 200)):
        group = [entry for entry in hidden if low <= counts[entry] <= high]
        again = [not spellings.isdisjoint({*entry.spellings, f"{entry.name}s"}) for entry in group]
        yield {"Mentions": f"{low} to {high}", "Dishes hidden": len(group), "Found again": np.mean(again)}


def speed(data: Path) -> Table:
    """Dishes over yelp, on all cores, with tokenising, reading and fitting"""
    folder = data / "reviews" / "yelp"
    dataset = engine.read_reviews([folder / "reviews.parquet"], venues=folder / "venues.parquet")
    skip = [name for name in STAGES if name not in ("screening", *TIMED)]
    with tempfile.TemporaryDirectory() as scratch:
        analysis = engine.analyze(dataset, Path(scratch) / "analysis", settings=engine.Settings(skip=skip))
        words = int(analysis.query("SELECT sum(words) AS n FROM text_lengths")["n"].item())
        seconds = {stage: analysis.records[stage].seconds for stage in TIMED}
    times = {f"{stage} (s)": value for stage, value in seconds.items()}
    yield {"Words": words, **times, "Words a second": int(words / sum(seconds.values()))}


if __name__ == "__main__":
    print_tables(__doc__, names, targets, rediscovery, speed)

"""Accuracy and speed of the reader as shipped, and of its student and its teacher alone, as Markdown tables.

    python benchmarks/reader.py DATA

DATA holds points/*.parquet, opinions/semeval16_*.parquet and reviews/yelp/reviews.parquet.
"""

import os
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd
from markdown_tables import Table, print_tables

from engine.ingest.languages import detect_languages
from engine.reader.api import staff_in
from engine.reader.calibration import Calibration
from engine.reader.model import Reader
from engine.reader.points import COMPLAINT, INCIDENT, POINTS, PRAISE
from engine.reader.reading import Reading
from engine.text.tokens import tokenize

READERS = ("Shipped", "Student", "Teacher")
# SemEval's categories, and our themes, by the five areas that they have in common. Prices come first: FOOD#PRICES.
AREAS = {
    "PRICES": ("value",),
    "FOOD": ("food", "portions", "menu"),
    "SERVICE": ("service", "wait", "accuracy", "booking", "delivery"),
    "AMBIENCE": ("atmosphere", "cleanliness"),
    "DRINKS": ("drinks",),
}


@cache
def reader(name: str) -> Reader:
    changes = {"Student": {"suspected": 2.0}, "Teacher": {"student_languages": ()}}.get(name, {})
    return Reader(calibration=Calibration.load().model_copy(update=changes))


def read(name: str, texts: Iterable[str]) -> Reading:
    texts = pd.Series(list(texts), dtype="str")
    languages = ["en"] * len(texts) if name == "Student" else detect_languages(texts).tolist()
    return reader(name).read(tokenize(texts), languages)


def f1(found: set, right: set) -> float:
    return 2 * len(found & right) / (len(found) + len(right))


def pairs(rows: pd.DataFrame, reading: Reading, kind: str) -> tuple[set, set]:
    """The found and the labelled (review, point) pairs of one kind."""
    sides = reading.points.set_index("text_index")["point"], rows["points"].str.split().explode().dropna()
    found, right = ({(row, key) for row, key in side.items() if POINTS[key].kind == kind} for side in sides)
    return found, right


def points(data: Path) -> Table:
    """F1 of (review, point) pairs, on model-labelled test reviews: complaints / praise"""
    rows = pd.concat(pd.read_parquet(data / f"points/{name}.parquet") for name in ("english", "other_languages"))
    groups = [("All but English", rows[rows["language"] != "en"]), *rows.groupby("language")]
    for language, part in groups:
        part = part.reset_index(drop=True)
        readings = {name: read(name, part["text"]) for name in READERS}
        yield {"Language": language, "Reviews": len(part)} | {
            name: " / ".join(f"{f1(*pairs(part, reading, kind)):.2f}" for kind in (COMPLAINT, PRAISE))
            for name, reading in readings.items()
        }


def incidents_and_staff(data: Path) -> Table:
    """Incidents and names of staff, on model-labelled English test reviews"""
    rows, named = (pd.read_parquet(data / f"points/{name}.parquet") for name in ("incidents", "english"))
    right_names = set(named["staff"].str.lower().str.split().explode().dropna().items())
    for name in READERS:
        found, right = pairs(rows, read(name, rows["text"]), INCIDENT)
        flagged, reported = ({row for row, _ in side} for side in (found, right))
        names = staff_in(read(name, named["text"])).set_index("text_index")["name"]
        yield {
            "Reader": name,
            "Reviews with an incident found": len(flagged & reported) / len(reported),
            "Precision": len(flagged & reported) / len(flagged),
            "F1 with the kind": f1(found, right),
            "F1 of first names": f1(set(names.str.lower().str.split().str[0].items()), right_names),
        }


def opinions(data: Path) -> Table:
    """F1 of (sentence, area, sign) on SemEval-2016's test sentences, without the areas labelled neutral or mixed"""
    area_of = {theme: area for area, themes in AREAS.items() for theme in themes}
    for path in sorted(data.glob("opinions/semeval16_*.parquet")):
        rows = pd.read_parquet(path).query("split == 'test'")
        sentence, texts = pd.factorize(rows["text"])
        areas = [next((area for area in AREAS if area in str(category)), None) for category in rows["category"]]
        right = {label for label in zip(sentence, areas, rows["polarity"], strict=True) if label[1]}
        unclear = {(at, area) for at, area, sign in right if sign not in ("positive", "negative")}
        scores = {}
        for name in READERS:
            made = read(name, texts).points.set_index("text_index")["point"].map(POINTS).items()
            found = {(at, area_of.get(p.theme), "positive" if p.kind == PRAISE else "negative") for at, p in made}
            scores[name] = f1(*({x for x in side if x[1] and x[:2] not in unclear} for side in (found, right)))
        yield {"Set": path.stem, "Sentences": len(texts), **scores}


def speed(data: Path) -> Table:
    """Word pieces a second of processor time on one core, from tokens to the tables, on `yelp` test reviews"""
    os.environ["AFTERTASTE_THREADS"] = "1"
    texts = pd.read_parquet(data / "reviews/yelp/reviews.parquet").query("split == 'test'")["text"]
    for name in READERS:
        tokens = tokenize(texts[: 150 if name == "Teacher" else 3000])
        read(name, ["There was a hair in my soup."])  # loads the networks
        start = time.process_time()
        reading = reader(name).read(tokens, ["en"] * tokens.n_texts)
        found = sum(map(len, (reading.points, reading.dishes, reading.staff)))
        rate = len(reading.pieces.ids) / (time.process_time() - start)
        yield {"Reader": name, "Reviews": tokens.n_texts, "Spans found": found, "Pieces a second": int(round(rate, -2))}


if __name__ == "__main__":
    print_tables(__doc__, points, incidents_and_staff, opinions, speed)

"""How well questions are answered, against the patterns in questions.toml.

    python benchmarks/search.py ANALYSES

ANALYSES holds an analysis of each set that the file names, in a folder of that name.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from markdown_tables import Table, print_tables

import engine
from engine.questions.matching import answers
from engine.resources import read_toml

QUESTIONS = read_toml(Path(__file__).with_name("questions.toml"))
WAYS = ("Plainly", "In other words", "In another language")
FEWEST = 15  # reviews that match a pattern, for its subject to be asked

_MATCHING = "SELECT row FROM reviews WHERE regexp_matches(lower(concat_ws(chr(10), headline, text)), $pattern)"


def analyses(folder: Path) -> Iterator[tuple[str, engine.Analysis, dict[str, list[str]]]]:
    for group in QUESTIONS["group"]:
        for name in group["sets"]:
            if (folder / name).exists():
                yield name, engine.open_analysis(folder / name, read_only=True), group["subjects"]


def results(folder: Path) -> pd.DataFrame:
    rows = []
    for name, analysis, subjects in analyses(folder):
        for pattern, questions in subjects.items():
            right = set(analysis.query(_MATCHING, pattern=pattern)["row"])
            for way, question in zip(WAYS, questions, strict=True) if len(right) >= FEWEST else ():
                start = time.process_time()
                best = analysis.search(question, k=10)["row"]
                seconds = time.process_time() - start
                counted = answers(analysis, question)["row"]
                hits = counted.isin(right).sum()
                rows.append(
                    {
                        "Set": name,
                        "Asked": way,
                        "Right of the first ten": best.isin(right).sum() / 10,
                        "Precision of the count": hits / len(counted) if len(counted) else np.nan,
                        "Recall": hits / len(right),
                        "Count within a factor of 2": len(right) / 2 <= len(counted) <= 2 * len(right),
                        "Processor seconds": seconds,
                    }
                )
    return pd.DataFrame(rows)


def subjects(folder: Path) -> Table:
    """Means over the subjects. Precision is over those for which anything was counted."""
    for (name, way), own in results(folder).groupby(["Set", "Asked"], sort=False):
        yield {"Set": name, "Asked": way, "Questions": len(own), **own.mean(numeric_only=True).to_dict()}


def unanswerable(folder: Path) -> Table:
    """Gibberish, and subjects that no restaurant review has."""
    for name, analysis, _ in analyses(folder):
        questions = QUESTIONS["unanswerable"]["questions"]
        counts = {question: int((~answers(analysis, question)["literal"]).sum()) for question in questions}
        found = ", ".join(f"{question} {n}" for question, n in counts.items() if n)
        yield {"Set": name, "Questions": len(counts), "Counted by meaning": found or "none"}


if __name__ == "__main__":
    print_tables(__doc__, subjects, unanswerable)

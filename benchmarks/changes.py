"""Times adding a week's reviews to an analysis, and three edits, each until the run has ended.

python benchmarks/changes.py ANALYSIS... [--parts adding edits]

It works on a copy. With an earlier release first on PYTHONPATH, it times that one, on an analysis that it made.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from markdown_tables import Table, print_table

import engine
from engine.analysis import job

WEEK_SHARE, FEWEST_IN_A_WEEK = 0.002, 50
COMMAND = str(Path(sys.executable).with_name("aftertaste"))
_SOME = """
    SELECT user_id, venue_id, rating, text, (SELECT max(date) FROM kept) AS date FROM kept
    WHERE text IS NOT NULL ORDER BY hash(row + $week) LIMIT $size
"""


def copy_of(folder: Path, target: Path) -> engine.Analysis:
    """Results never change, so they are linked where the disk allows it."""

    def link(source: str, copy: str) -> None:
        linked = Path(source).parent != folder and folder.stat().st_dev == target.parent.stat().st_dev
        (os.link if linked else shutil.copy2)(source, copy)

    return engine.update(shutil.copytree(folder, target, copy_function=link))


def write_week(analysis: engine.Analysis, week: int) -> Path:
    """Known guests at other venues. Their words are reversed, or the screening would take them for copies."""
    size = max(round(WEEK_SHARE * analysis.manifest.n_reviews), FEWEST_IN_A_WEEK)
    some = analysis.query(_SOME, week=week * analysis.manifest.n_reviews, size=size)
    some["user_id"] = some["user_id"].to_numpy()[::-1]
    some["text"] = some["text"].str.split().str[::-1].str.join(" ")
    some["date"] += pd.to_timedelta(1 + some.index % 7, "D")
    path = analysis.root.with_name(f"week_{week}.csv")
    some.dropna(axis="columns", how="all").to_csv(path, index=False)
    return path


def seconds(analysis: engine.Analysis, change: Callable[[], object]) -> str:
    before, start = analysis.results_key, time.perf_counter()
    change()
    spent = time.perf_counter() - start
    if analysis.results_key == before or "failed" in analysis.stages.values():
        raise SystemExit(f"{change} changed nothing, or failed: {analysis.stages}")
    return f"{spent:.1f}"


def in_background(analysis: engine.Analysis) -> None:
    """As the dashboard runs it."""
    job.start(analysis.root)
    while analysis.running:
        time.sleep(0.03)


def adding(analyses: list[engine.Analysis]) -> Table:
    """Adding a week's reviews with `aftertaste analyze FILE --add-to`, from a cold start, in seconds"""
    for analysis in analyses:
        row: dict[str, object] = {"Analysis": analysis.name, "Reviews": analysis.manifest.n_reviews}
        for week, label in enumerate(("First week", "Second week"), 1):
            command = [COMMAND, "analyze", str(write_week(analysis, week)), "--add-to", str(analysis.root)]
            row[label] = seconds(analysis, partial(subprocess.run, command, check=True, capture_output=True))
        yield row | {"Added": analysis.manifest.n_reviews - row["Reviews"]}


def edits(analyses: list[engine.Analysis]) -> Table:
    """From saving an edit to the end of the dashboard's background run, in seconds"""
    for analysis in analyses:
        first, second = analysis.table("dishes")["dish"][:2]
        made = {
            "A word": ("lexicon", "slow", 1),
            "A theme": ("theme", "own_1", {"label": "Outside", "words": "terrace, garden, patio"}),
            "A dish merge": ("dish", second, {"action": "merge", "into": first}),
        }
        row: dict[str, object] = {"Analysis": analysis.name}
        for label, edit in made.items():
            models = {name: output.model for name, output in analysis.manifest.outputs().items()}
            analysis.edits.set(*edit)
            row[label] = seconds(analysis, partial(in_background, analysis))
            if refitted := [name for name, model in models.items() if model and analysis.model(name).name not in model]:
                row[label] = f"{row[label]}, refitting {', '.join(refitted)}"
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("analyses", type=Path, nargs="+")
    parser.add_argument("--parts", nargs="+", choices=("adding", "edits"), default=("adding", "edits"))
    arguments = parser.parse_args()
    for part in (adding, edits):
        if part.__name__ in arguments.parts:
            with tempfile.TemporaryDirectory() as scratch:
                copies = [copy_of(each.resolve(), Path(scratch, str(n))) for n, each in enumerate(arguments.analyses)]
                print_table(part.__doc__, list(part(copies)))


if __name__ == "__main__":
    main()

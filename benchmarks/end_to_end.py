"""Times every stage, API call, command and page, with peak memory.

python benchmarks/end_to_end.py DATA [--sets NAME[:ROWS]...] [--parts PART...] [--keep DIR] [--beside CHECKOUT]

DATA holds a folder per data set, each with reviews.parquet and venues.parquet; "demo" is the demo city.
The parts "pages" and "first_start" need Chromium.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
from markdown_tables import Table, print_table

import engine
from sample_data import city

PARTS = ("analysis", "calls", "pages", "first_start")
COMMAND = str(Path(sys.executable).with_name("aftertaste"))


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run(*arguments: object, checkout: Path | None = None) -> tuple[float, float]:
    """Seconds that a command takes, and the peak gigabytes of all its processes, shared pages counted once."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [str(argument) for argument in arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": str(checkout)} if checkout else None,
    )
    while True:
        try:
            if process.wait(1):
                raise SystemExit(f"{arguments} failed")
            return time.perf_counter() - start, peak / 2**30
        except psutil.TimeoutExpired:
            with suppress(psutil.Error):
                sizes = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
                peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))


def prepare(data: Path, name: str, folder: Path) -> None:
    """Write reviews.csv and venues.csv."""
    source, _, rows = name.partition(":")
    if source == "demo":
        reviews, venues = city.generate()
    else:
        reviews, venues = (pd.read_parquet(data / source / f"{table}.parquet") for table in ("reviews", "venues"))
    reviews = reviews.drop(columns="split", errors="ignore")
    reviews = reviews.sample(int(rows), random_state=1) if rows else reviews
    folder.mkdir(parents=True)
    for table, frame in {"reviews": reviews, "venues": venues}.items():
        frame.to_csv(folder / f"{table}.csv", index=False)


def analysis(folders: dict[str, Path], beside: Path | None = None) -> Table:
    """`aftertaste analyze` with default settings, in seconds. Stages overlap, so theirs add up to more than all"""
    for name, folder in folders.items():
        command = COMMAND, "analyze", folder / "reviews.csv", "--venues", folder / "venues.csv", "--out"
        figures = {"": run(*command, folder / "analysis")}
        if beside:
            figures[", beside"] = run(*command, folder / "beside", checkout=beside)
        done = engine.open_analysis(folder / "analysis")
        row: dict[str, object] = {"Data": name, "Reviews": done.manifest.n_reviews}
        for which, (total, memory) in figures.items():
            row |= {f"All{which}": f"{total:.0f}", f"Peak GB{which}": f"{memory:.1f}"}
        yield row | {
            stage: f"{record.seconds:.1f}" if record.seconds else "–" for stage, record in done.records.items()
        }


def calls(folders: dict[str, Path]) -> Table:
    """Commands from a cold start, and API calls once warm, in seconds"""
    timed = {name: _calls(folder) for name, folder in folders.items()}
    for call in next(iter(timed.values())):
        yield {"Call": f"`{call}`"} | {name: times[call] for name, times in timed.items()}


def _calls(folder: Path) -> dict[str, float]:
    done = engine.open_analysis(folder / "analysis")
    some = done.query("SELECT user_id, venue_id, text FROM kept WHERE text IS NOT NULL ORDER BY hash(row) LIMIT 1000")
    guest, texts = some["user_id"].dropna().iloc[0], some["text"].tolist()
    commands = {
        "import engine": (sys.executable, "-c", "import engine"),
        "aftertaste --help": (COMMAND, "--help"),
        "aftertaste check": (COMMAND, "check", folder / "reviews.csv"),
        "aftertaste recommend": (COMMAND, "recommend", done.root, guest),
        "aftertaste report": (COMMAND, "report", done.root, "--out", folder / "report.html"),
        "aftertaste export": (
            COMMAND,
            "export",
            done.root,
            "--out",
            folder / "tables",
            "--format=parquet",
            "--overwrite",
        ),
    }
    functions = {
        "predict, 1,000 pairs": partial(done.predict, some),
        "explain, 1,000 pairs": partial(done.explain, some),
        "recommend, one guest": partial(done.recommend, [guest]),
        "find_foods, 1,000 texts": partial(engine.find_foods, texts),
        "score_sentiment, 1,000 texts": partial(engine.score_sentiment, texts),
        "score_personality, 1,000 texts": partial(engine.score_personality, texts),
    }
    times = {
        name: seconds(partial(subprocess.run, each, check=True, capture_output=True)) for name, each in commands.items()
    }
    return times | {name: min(seconds(function) for _ in range(2)) for name, function in functions.items()}


def pages(folders: dict[str, Path]) -> Table:
    """From a click to a drawn page in Chromium, in seconds: the first visit, and the next"""
    from page_times import page_times

    timed = {name: page_times(COMMAND, folder) for name, folder in folders.items()}
    for step in next(iter(timed.values())):
        yield {"Step": step} | {name: times.get(step, "–") for name, times in timed.items()}


def first_start(folders: dict[str, Path]) -> Table:
    """From the command to the demo city in Chromium, in seconds"""
    from page_times import first_start_times

    yield dict(first_start_times(COMMAND))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["london", "yelp:31597", "phoenix", "la_county"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a folder for the analyses, so that later parts can run apart")
    parser.add_argument("--beside", type=Path, help="a checkout of another version, whose analyses are timed too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(arguments.keep or scratch, name.replace(":", "-")) for name in arguments.sets}
        for name, folder in folders.items():
            if not folder.exists():
                prepare(arguments.data, name, folder)
        if "analysis" in arguments.parts:
            print_table(analysis.__doc__, list(analysis(folders, arguments.beside)))
        for part in (calls, pages, first_start):
            if part.__name__ in arguments.parts:
                print_table(part.__doc__, list(part(folders)))


if __name__ == "__main__":
    main()

"""How long reading takes, and how often English reviews are taken for another language.

python benchmarks/reading.py DATA [NAME...]

DATA holds a folder per data set, each with reviews.parquet and venues.parquet. They are saved as CSV first.
"""

import argparse
import tempfile
import time
from pathlib import Path

import pandas as pd

from engine.ingest.read import read_reviews


def measure(folder: Path, scratch: Path) -> str:
    for table in ("reviews", "venues"):
        pd.read_parquet(folder / f"{table}.parquet").to_csv(scratch / f"{table}.csv", index=False)
    wall, cpu = time.perf_counter(), time.process_time()
    dataset = read_reviews(scratch / "reviews.csv", venues=scratch / "venues.csv")
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    report, megabytes = dataset.report, (scratch / "reviews.csv").stat().st_size / 1e6
    foreign = 1 - max(report.languages.values()) / sum(report.languages.values())
    rough = dataset.reviews["date_precision"].isin(["month", "year"]).mean()
    return (
        f"| {folder.name} | {report.rows:,} | {megabytes:,.0f} | {wall:.1f} | {cpu:.1f} | {report.duplicates:,} "
        f"| {foreign:.2%} | {rough:.0%} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=["london", "meituan", "yelp", "phoenix", "la_county"])
    arguments = parser.parse_args()
    print("| Data | Rows | MB | Seconds | CPU seconds | Duplicates | Other languages | Dates to the month or year |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.names:
            print(measure(arguments.data / name, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()

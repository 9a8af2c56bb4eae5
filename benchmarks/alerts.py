"""How often "What changed" raises an alert, with the real dates and with the dates shuffled among the reviews.

python benchmarks/alerts.py DATA
"""

import tempfile
from pathlib import Path

from markdown_tables import Table, print_tables

import engine
from engine.insights.restaurants.changes import latest_changes

SHUFFLES = 20
_SKIPPED = ("food", "topics", "drivers", "personality", "personas", "recommenders")


class Shuffled(engine.Analysis):
    """An analysis whose reviews are read from another file, so that the text need not be analysed again."""

    reviews_path: Path

    def _table_paths(self) -> dict[str, Path]:
        return super()._table_paths() | {"reviews": self.reviews_path}


def alerts(data: Path) -> Table:
    """Alerts on the last 12 months"""
    for name in ("yelp", "phoenix_core"):
        with tempfile.TemporaryDirectory() as scratch:
            dataset = engine.read_reviews([data / name / "reviews.parquet"], venues=data / name / "venues.parquet")
            real = engine.analyze(dataset, Path(scratch, "analysis"), settings=engine.Settings(skip=_SKIPPED))
            reviews, shuffled, counts = real.table("reviews").assign(text=""), Shuffled(real.root), []
            for seed in range(SHUFFLES):
                dates = reviews[["date", "date_precision"]].sample(frac=1, random_state=seed, ignore_index=True)
                shuffled.reviews_path = Path(scratch, f"{seed}.parquet")
                reviews.assign(**dates).to_parquet(shuffled.reviews_path)
                counts.append(len(latest_changes(shuffled).moves))
            found = latest_changes(real)
            yield {
                "Data": name,
                "Compared": found.compared,
                "Real dates": len(found.moves),
                f"In {SHUFFLES} shuffles": sum(counts),
            }


if __name__ == "__main__":
    print_tables(__doc__, alerts)

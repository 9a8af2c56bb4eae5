"""Pack a small analysis in the current format, once, when that format is released.

python tests/analysis/stored/make.py
"""

import json
import sys
import tempfile
from pathlib import Path

import engine
from engine.analysis import additions, archive, erasure
from engine.analysis.folder import save_dataset
from engine.analysis.manifest import FORMAT_VERSION
from sample_data import city


def make(folder: Path) -> engine.Analysis:
    """An analysis with an addition that edits a review, a merge, an erased reviewer, edits and feedback."""
    reviews, venues = city.generate(scale=0.03)
    reviews = reviews.sort_values("date")
    later = reviews[-40:].copy()
    later.loc[later.index[0], "text"] = "We came back, and this time the soup was hot and the waiter was kind."
    for name, frame in {"first": reviews[:-20], "later": later, "venues": venues}.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    root = folder / "analysis"
    save_dataset(engine.read_reviews(folder / "first.csv", venues=folder / "venues.csv"), root, name="Stored")
    analysis = engine.open_analysis(root)
    erasure.erase_reviewer(root, analysis.table("reviews")["user_id"].dropna().iloc[0])
    additions.add(engine.read_reviews(folder / "later.csv"), root)
    additions.merge_venues(root, "v04", "v05")
    analysis.edits.set("group", "My restaurants", ["v01", "v02"])
    analysis.edits.set("lexicon", "moreish", 2)
    engine.update(root, refit=True).guest("visitor").rate("v03", 5)
    return analysis


def facts(analysis: engine.Analysis) -> dict[str, object]:
    """What every later release must find in it."""
    reviews = analysis.table("reviews")
    return {
        "rows": [len(reviews), int(reviews["row"].sum())],
        "tables": {name: len(analysis.table(name)) for name in analysis.table_names},
        "additions": [[each.kind, each.new, each.updated, each.already_there] for each in analysis.additions],
        "versions": len(analysis.versions(reviews["row"])),
        "edits": analysis.edits.snapshot().by_kind,
        "feedback": len(analysis.feedback.events()),
        "forecasts": [round(float(stars), 2) for stars in analysis.predict(reviews[["user_id", "venue_id"]][:3])],
    }


if __name__ == "__main__":
    target = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parent) / f"format-{FORMAT_VERSION}{archive.SUFFIX}"
    if target.exists():
        sys.exit(f"{target} exists. A stored format is never made again.")
    with tempfile.TemporaryDirectory() as scratch:
        made = make(Path(scratch))
        if set(made.stages.values()) != {"done"}:
            sys.exit(f"Not every stage is done: {made.records}")
        archive.pack(made.root, target)
        target.with_suffix(".json").write_text(json.dumps(facts(made), indent=1) + "\n", encoding="utf-8")

"""The sample exports, each against the figures in its expected.json."""

import json
from pathlib import Path

import pytest

from engine.errors import UserError
from engine.ingest.outlook import summarise
from engine.ingest.read import read_reviews

EXPORTS = Path(__file__).with_name("exports")


@pytest.mark.parametrize("case", sorted(path.parent.name for path in EXPORTS.glob("*/expected.json")))
def test_an_export_gives_the_expected_figures(case):
    expected = json.loads((EXPORTS / case / "expected.json").read_bytes())
    files = sorted(path for path in (EXPORTS / case).iterdir() if path.name != "expected.json")
    if "refused" in expected:
        with pytest.raises(UserError, match=expected["refused"]):
            read_reviews(files)
        return
    dataset = read_reviews(files)  # the venue table is recognised among them
    found = summarise(dataset).model_dump(mode="json")

    for figure in ("reviews", "with_text", "with_rating", "mean_rating", "reviewers", "venues"):
        assert found[figure] == expected[figure], figure
    if expected["first_date"]:
        assert found["first_date"] == expected["first_date"]
        assert expected["last_date"] in set(dataset.reviews["date"].dt.strftime("%Y-%m-%d"))
    assert expected.get("sample_text", "") in " ".join(dataset.reviews["text"].dropna())
    assert "venue_name" not in expected or expected["venue_name"] in set(dataset.venues["name"])
    assert "with_food_rating" not in expected or dataset.reviews["rating_food"].count() == expected["with_food_rating"]
    assert "venues" in [layout.kind for layout in dataset.report.layouts] or not expected["venues_file"]


def test_venue_facts_come_from_the_review_rows_and_the_sites_average_has_no_role():
    dataset = read_reviews(EXPORTS / "apify_google_maps")
    venue = dataset.venues.iloc[0]
    assert list(venue[["name", "cuisine", "price", "city"]]) == [
        "Nine Ladles Noodle Bar",
        "Chinese noodle restaurant",
        2,
        "Marlow Ferry",
    ]
    assert (venue["latitude"], venue["longitude"]) == (39.7239074, -95.208967)
    assert not {"totalScore", "reviewsCount"} & set(dataset.report.layouts[0].roles.values())
    assert dataset.reviews["totalScore"][0] == 4.1
    assert dataset.reviews["isLocalGuide"].dtype == "boolean"
    assert list(dataset.reviews.loc[3, ["rating_food", "rating_service", "rating_atmosphere"]]) == [2, 3, 4]

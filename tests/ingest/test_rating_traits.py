"""Which column is the overall rating, and on what scale, where the file does not say so plainly."""

import pytest

from dashboard.wording.reading import remarks
from engine.ingest.questions import Question


def table(**columns):
    texts = [f"Visit number {n} was much like the last" for n in range(len(next(iter(columns.values()))))]
    rows = zip(texts, *columns.values(), strict=True)
    return "\n".join(["\t".join(["Review", *columns]), *("\t".join(map(str, row)) for row in rows)])


def stars(read, columns, /, **options):
    return list(read(table(**columns), **options).reviews["rating"].dropna())


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("label", "1 0 1", [5, 1, 5]),
        ("sentiment", "positive negative neutral", [5, 1, 3]),
        ("Polarity", "1 -1 0", [5, 1, 3]),
        ("Recommended", "TRUE FALSE TRUE", [5, 1, 5]),
        ("Would you recommend us to a friend?", "Yes No Yes", [5, 1, 5]),
        ("Liked", "1 1 1", [5, 5, 5]),
        ("rating", "0 1 1", [1, 5, 5]),
        ("rating", "0 1 2", [1, 3, 5]),
        ("rating", "1 1 1", [1, 1, 1]),
        ("Satisfaction", "0.9 0.45 1", [4.5, 2.25, 5]),
        ("Score", "0,8 0,6 0,2", [4, 3, 1]),
        ("Food Rating", "5 2 4", [5, 2, 4]),
        ("What is your rating?", "5 2 4", [5, 2, 4]),
        ("Rating (1 = worst, 5 = best)", "5 2 4", [5, 2, 4]),
        ("Taste", "5 2 4", [5, 2, 4]),
        ("Vendor Service Score", "10 4 8", [5, 2, 4]),
        ("Total", "5 2 4", [5, 2, 4]),
        ("Total Score", "4.5 2 4", [4.5, 2, 4]),
        ("Total", "25.40 12.10 48", []),
        ("is_local_guide", "1 0 1", []),
        ("likes", "1 0 0", []),
        ("How would you rate our prices?", "5 2 4", []),
        ("confidence", "0.9 0.4 0.7", []),
    ],
)
def test_the_only_column_that_could_be_a_rating(read, name, cells, expected):
    assert stars(read, {name: cells.split()}) == expected


@pytest.mark.parametrize(
    "others",
    [
        {"Liked": [1, 1, 0]},
        {"Food Rating": [1, 1, 3]},
        {"How would you rate our prices?": [1, 1, 3], "How would you rate the WiFi quality at Luna?": [2, 2, 4]},
        {"How important are offers to you?": [1, 1, 4], "How likely are you to come back for a meeting?": [2, 3, 4]},
    ],
)
@pytest.mark.parametrize("name", ["Stars", "12. How would you rate Luna compared to other places?"])
def test_the_overall_rating_wins(read, others, name):
    assert stars(read, others | {name: [5, 2, 4]}) == [5, 2, 4]


@pytest.mark.parametrize("name", ["Total", "총점", "Toplam Puan"])
def test_a_total_beside_its_parts(read, name):
    assert stars(read, {"Taste": [9, 2, 7], "Service": [8, 6, 7], name: [8.5, 4, 7]}) == [4.25, 2, 3.5]


def test_what_stands_in_for_a_missing_rating_is_said(read):
    lone = read(table(**{"Food Rating": [5, 2], "Delivery Rating": [1, 1]}))
    assert "“Food Rating” (5, 2) stands in" in remarks(lone.report)[0]
    several = read("Food,Service\n5,4\n2,3\n")
    assert list(several.reviews["rating"]) == [4.5, 2.5]
    assert 'the mean of "Food", "Service"' in several.report.notes[0]
    assert stars(read, {"Food": [5, 2], "Service": [4, 3]}, columns={"rating": None}) == []


@pytest.mark.parametrize(
    "names", [("Q1", "Q2"), ("How would you rate the terrace?", "How would you rate the cocktails?")]
)
def test_columns_with_an_equal_claim_are_asked_about(read, names):
    columns = dict(zip(names, ([5, 2, 4], [1, 5, 3]), strict=True))
    with pytest.raises(Question, match="--column rating=NAME") as asked:
        stars(read, columns)
    assert stars(read, columns, **asked.value.answers[names[1]]) == [1, 5, 3]


def test_a_scale_that_stops_at_seven_is_asked_about_once(read):
    columns = {"Score": [1 + n % 7 for n in range(35)]}
    with pytest.raises(Question, match="--rating-scale 7"):
        stars(read, columns)
    first = read(table(**columns), rating_scale=7)
    assert max(stars(read, columns, earlier=first.report)) == 5


def test_unused_columns_that_look_as_if_they_had_a_role_are_named(read):
    columns = {
        "Stars": [5, 2, 4, 4],
        "Date": ["whenever", "a while back", "whenever", "not sure"],
        "Cleanliness": [4, 4, 2, 5],
        "Restaurant": ["Luna", "Luna", "Heron", "Heron"],
        "Sister place": ["Oak Grill", "Elm Cafe", "Elm Cafe", "Oak Grill"],
        "Covers": [2, 12, 4, 6],
    }
    assert remarks(read(table(**columns)).report) == [
        "reviews.csv: “Date” looks like a date and is not used as such.",
        "reviews.csv: “Cleanliness” looks like a rating and is not used as such.",
        "reviews.csv: “Sister place” looks like a restaurant and is not used as such.",
    ]


def test_an_export_of_one_star_reviews_keeps_its_stars_beside_a_rating_of_value(read):
    columns = {"rating": [1, 1, 1, 1], "rating_food": [2, 3, 1, 2], "rating_value": [3, 2, 4, 1]}
    assert stars(read, columns) == [1, 1, 1, 1]

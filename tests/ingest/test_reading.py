"""Roles and their correction, the account of rows, venues, and adding an export."""

import json

import pytest

from engine.errors import UserError
from engine.ingest.lookalikes import lookalikes, reviewed_venues
from engine.ingest.outlook import outlook
from engine.ingest.read import read_reviews
from engine.ingest.report import Report
from engine.ingest.roles import memory
from engine.ingest.set_aside import spread_values

TWO_SCORES = "stars,second opinion,text\n5,1,Lovely pie\n4,2,Good soup\n"
LONG = "The lamb was pink and the potatoes were crisp all over"


def test_a_correction_overrules_and_the_column_it_replaces_is_kept(read):
    dataset = read(TWO_SCORES, columns={"rating": "Second Opinion", "text": None})
    assert list(dataset.reviews["rating"]) == [1, 2]
    assert list(dataset.reviews["stars"]) == [5, 4]
    assert list(dataset.reviews["text (in the file)"]) == ["Lovely pie", "Good soup"]
    assert [column.name for column in dataset.report.layouts[0].columns if column.corrected] == ["second opinion"]
    assert Report.model_validate_json(dataset.report.model_dump_json()) == dataset.report


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": {"rating": "score"}}, 'no column "score".*stars, second opinion'),
        ({"columns": {"mood": "stars"}}, '"mood" is not a role'),
        ({"date_order": "backwards"}, "date_order"),
        ({"same_venues": {"Luna": "Heron"}}, 'no restaurant "Luna"'),
    ],
)
def test_a_wrong_option_is_named(read, options, cause):
    with pytest.raises(UserError, match=cause):
        read(TWO_SCORES, **options)


def test_a_correction_is_remembered_for_its_header_only(read):
    signature = read(TWO_SCORES).report.layouts[0].signature
    memory.correct_role(signature, "rating", "second opinion")
    assert read("Text,STARS,Second opinion\nFine,5,3\n", corrections=memory.recall()).reviews["rating"][0] == 3
    assert read("text,stars,second opinion,x\nFine,5,3,1\n", corrections=memory.recall()).reviews["rating"][0] == 5
    memory.forget(signature)
    assert memory.recall() == {}


def test_the_sites_average_is_no_rating_even_when_nothing_else_is(read):
    rows = "".join(
        f"{name},{mean},Visit number {n} was fine\n" for n in range(3) for name, mean in (("A", 4.3), ("B", 3.9))
    )
    assert read("restaurant,rating,review\n" + rows).reviews["rating"].isna().all()


def test_nearly_all_five_stars_are_still_ratings(read):
    rows = "".join(f"V{n % 2},u{n},{5 if n else 4.5}\n" for n in range(40))
    assert read("restaurant,user,rating\n" + rows).reviews["rating"].count() == 40


def test_two_half_filled_ratings_and_two_texts_are_joined(read):
    reviews = read("stars,rating,pros,cons\n5,,Good pie,Slow\n,4/5,,Too loud\n3,,Cheap,\n").reviews
    assert list(reviews["rating"]) == [5, 4, 3]
    assert list(reviews["text"]) == ["Good pie\nSlow", "Too loud", "Cheap"]


def test_a_party_size_is_no_rating_and_a_hometown_is_no_venue(read):
    rows = 'Good pie and mash,2,"Leeds, UK"\nSlow but kind,4,"Leeds, UK"\nFine,5,"York, UK"\nNice,3,"Leeds, UK"\n'
    assert read("comment,guests,location\n" + rows).report.layouts[0].roles == {"text": "comment"}


def test_every_row_is_accounted_for_with_its_line_and_cells(read):
    rows = [
        "guest,rating,text",
        "Ada,5,Good",
        "Bo,,",
        "",
        "Ada,5,Good",
        "guest,rating,text",
        "Cy,Like,Fine",
        "Average,4.5,",
    ]
    dataset = read("\n".join(rows))
    assert spread_values(dataset.set_aside)[["Line", "Reason", "guest"]].to_numpy().tolist() == [
        [3, "No rating and no text", "Bo"],
        [5, "Duplicate", "Ada"],
        [6, "Part of a header", "guest"],
        [8, "A row of totals", "Average"],
    ]
    assert '"Like" on line 7' in dataset.report.notes[0]


def test_a_survey_tools_second_header_row_is_no_review(read):
    dataset = read("How was your visit overall?,Any comments?\nResponse,Open-Ended Response\nPoor,Slow and cold\n")
    assert dataset.reviews[["rating", "text"]].to_numpy().tolist() == [[2, "Slow and cold"]]


def test_bare_stars_on_one_day_are_different_guests(read):
    assert len(read("date,stars\n2024-03-01,5\n2024-03-01,5\n").reviews) == 2


def test_a_venue_table_is_joined_by_whatever_column_matches(save):
    reviews = save("reviews.csv", "restaurant,stars\ncafe luna,5\nCafé Luna,4\nCafé Luna,3\nHeron,2\n")
    table = "id,name,categories,price,rating\n1,CAFÉ LUNA,\"['Restaurants', 'Mexican']\",$$,4.5\n2,Unvisited,Thai,$,4\n"
    dataset = read_reviews([save("places.csv", table), reviews])
    assert list(dataset.reviews["venue_id"]) == ["Café Luna"] * 3 + ["Heron"]
    assert dataset.venues[["name", "cuisine", "tags", "price"]].astype(object).fillna("").to_numpy().tolist() == [
        ["CAFÉ LUNA", "Mexican", "Restaurants|Mexican", 2],
        ["Heron", "", "", ""],
        ["Unvisited", "Thai", "Thai", 1],
    ]
    assert dataset.report.notes == ["places.csv lists 1 of the 2 restaurants that have reviews."]


def test_movielens_titles_and_venues_beside_reviews_in_one_document(save, read):
    ratings, titles = (
        save("u.data", "1\t7\t5\t881250949\n2\t9\t3\t881250950\n"),
        save("u.item", "7|Up|2009\n9|Heat|1995\n"),
    )
    assert list(read_reviews([ratings, titles]).venues["name"]) == ["Up", "Heat"]
    both = {"restaurants": [{"id": "a", "name": "Luna"}], "reviews": [{"restaurant_id": "a", "stars": 4}]}
    assert list(read(json.dumps(both), "all.json").venues["name"]) == ["Luna"]


@pytest.mark.parametrize(
    ("options", "venues"),
    [
        ({"venue_name": "Luna"}, ["Luna"]),
        ({"venue_from": "folder"}, ["Heron", "Luna"]),
        ({"venue_from": "file"}, ["google", "yelp"]),
    ],
)
def test_files_or_folders_can_be_the_venues(save, tmp_path, options, venues):
    save("all/Heron/google_2024-05-01.csv", "stars,text\n5,Good pie\n")
    save("all/Luna/yelp.csv", "stars,text\n4,Good mole\n")
    dataset = read_reviews(tmp_path / "all", **options)
    assert list(dataset.venues["name"]) == venues
    assert list(dataset.reviews["source"]) == ["Google", "Yelp"]


def test_one_restaurant_on_two_sites_is_suggested_and_can_be_merged(save):
    files = [
        save(
            "google.csv",
            "place_id,place,stars\ng1,The Grey Heron,5\ng1,The Grey Heron,3\ng2,Burger Bo,4\ng3,Burger Bo,2\n",
        ),
        save(
            "yelp.csv",
            "business_id,business,rating,cuisine\ny1,Grey Heron,4,Pub\ny1,Grey Heron,1,Pub\ny2,Burger Bo,1,\n",
        ),
    ]
    assert lookalikes(reviewed_venues(read_reviews(files))) == [("y1", "g1")]
    merged = read_reviews(files, same_venues={"Grey Heron": "g1"})
    assert merged.reviews["venue_id"].value_counts()["g1"] == 4
    assert list(merged.venues.set_index("venue_id").loc["g1", ["name", "cuisine"]]) == ["The Grey Heron", "Pub"]


def test_overlapping_files_count_once(save):
    pages = [
        save(f"{n}.csv", "guest,stars,date\n" + "".join(f"g{k},4,2024-01-1{k}\n" for k in (n, n + 1))) for n in range(3)
    ]
    assert list(read_reviews(pages).reviews["user_id"]) == ["g0", "g1", "g2", "g3"]


def test_the_outlook_says_what_a_file_lacks(read):
    rows = "".join(f"V{n % 2},g{min(n, 23)},Fine soup\n" for n in range(25))
    said = {part.feature: (part.prospect, part.reason) for part in outlook(read("venue,guest,text\n" + rows))}
    assert said["Recommenders"] == ("thin", "96% of reviewers wrote once: recommenders will be thin.")
    assert said["Stars"] == ("none", "No review has a rating.")
    assert said["Changes over time"][0] == "none"

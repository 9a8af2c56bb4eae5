"""Which restaurant a review is of: Takeouts, chains, surveys and folders."""

import json

import pytest

from engine.ingest.questions import Question
from engine.ingest.read import read_reviews

TEXTS = [f"Visit number {n} was much like the one before it, only later" for n in range(12)]
GUESTS = ["Ada Quill", "Bo Renner", "Cy Marsh", "Di Okafor", "Ed Voss", "Flo Baptiste"]


def page(location, numbers):
    reviews = [
        {
            "reviewer": {"displayName": GUESTS[n % 6]},
            "starRating": "FOUR",
            "comment": TEXTS[n],
            "createTime": f"2024-03-{n + 10}T12:00:00Z",
            "name": f"accounts/77/locations/{location}/reviews/AbFv{location}x{n}Qw7RbN4s",
        }
        for n in numbers
    ]
    return json.dumps({"reviews": reviews}, indent=1)


def about(location, title, **more):
    hours = {"periods": [{"openDay": "MONDAY", "openTime": {"hours": 9}}]}
    return json.dumps({"name": f"locations/{location}", "title": title, "regularHours": hours, **more})


def by_name(dataset):
    return dataset.reviews["venue_id"].map(dataset.venues.set_index("venue_id")["name"]).value_counts().to_dict()


def test_three_takeouts_of_one_location_are_one_restaurant(save):
    files = [save(f"{month}/reviews.json", page(11, range(last))) for month, last in (("a", 4), ("b", 5), ("c", 6))]
    dataset = read_reviews(files, venue_name="Luna")
    assert by_name(dataset) == {"Luna": 6}
    assert set(dataset.reviews["venue_id"]) == {"11"}


def test_two_takeouts_of_several_locations_with_their_profiles(save, tmp_path):
    for export in ("May", "June"):
        save(f"all/{export}/location-11/reviews.json", page(11, range(4)))
        save(f"all/{export}/location-11/reviews-ABHRLX.json", page(11, [4]))
        save(f"all/{export}/location-11/data.json", about(11, "Luna", storefrontAddress={"locality": "Leeds"}))
        save(f"all/{export}/location-22/reviews.json", page(22, range(5, 8)))
        profile = {"description": "A small dining room by the river, open since the spring of 1998."}
        save(f"all/{export}/location-22/data.json", about(22, "Heron", profile=profile, storeCode="H1"))
    dataset = read_reviews(tmp_path / "all")
    assert by_name(dataset) == {"Luna": 5, "Heron": 3}
    assert dataset.report.notes == []


def test_locations_without_profiles_stay_apart(save):
    files = [save(f"{location}.json", page(location, range(3))) for location in (11, 22)]
    assert by_name(read_reviews(files)) == {"11": 3, "22": 3}


@pytest.mark.parametrize("copies", [1, 2])
def test_ids_and_names_that_repeat_only_because_the_export_does_are_no_restaurants(save, copies):
    rows = "".join(f"rv{n}8xk2q,{GUESTS[n]},4,{TEXTS[n]}\n" for n in range(6))
    files = [save(f"{n}.csv", "id,name,stars,text\n" + rows * (3 - copies)) for n in range(copies)]
    reviews = read_reviews(files).reviews
    assert (len(reviews), reviews["venue_id"].nunique(), reviews["user_id"].nunique()) == (6, 1, 6)


def chain(header, *branches):
    rows = "".join(f"Burger Bo,{branches[n % len(branches)]},{1 + n % 5},{TEXTS[n]}\n" for n in range(12))
    return f"restaurant,{header},stars,review\n{rows}"


@pytest.mark.parametrize(
    ("header", "branches", "names"),
    [
        ("address", ['"1 Elm St, Leeds"', '"1 elm st., Leeds"', '"9 Quay Rd, York"'], {"1 Elm St": 8, "9 Quay Rd": 4}),
        ("Endereço", ['"Rua A, 10"', '"Rua A, 900"'], {"Rua A, 10": 6, "Rua A, 900": 6}),
        ("lat,lng", ["53.8001,-1.5491", "53.9591,-1.0811"], {"53.8, -1.549": 6, "53.959, -1.081": 6}),
        ("store_city", ["Leeds", "York"], {"Leeds": 6, "York": 6}),
    ],
)
def test_branches_of_one_name_are_told_apart(read, header, branches, names):
    assert by_name(read(chain(header, *branches))) == {f"Burger Bo ({name})": n for name, n in names.items()}


def test_a_branch_column_beside_the_brand(read):
    assert sorted(by_name(read(chain("branch", "Quay", "Airport"))).values()) == [6, 6]


@pytest.mark.parametrize("header", ["address", "email address", "customer city", "city"])
def test_where_each_guest_lives_makes_no_branches(read, header):
    assert by_name(read(chain(header, *(f"Town {letter}" for letter in "abcdefghijkl")))) == {"Burger Bo": 12}


def test_a_city_that_could_be_the_guests_is_asked_about_once(read):
    with pytest.raises(Question, match=r'"city" \(Leeds; York\).*--branch-column'):
        read(chain("city", "Leeds", "York"))
    assert by_name(read(chain("city", "Leeds", "York"), branch_column="")) == {"Burger Bo": 12}
    first = read(chain("city", "Leeds", "York"), branch_column="City")
    assert list(first.venues["city"]) == ["Leeds", "York"]
    assert by_name(read(chain("city", "York"), earlier=first.report)) == {"Burger Bo (York)": 12}


@pytest.mark.parametrize(
    ("question", "answers", "venues"),
    [
        ("How often do you eat at our restaurant?", ["Weekly", "Rarely"], 1),
        ("What do you usually order at the cafe?", ["Coffee", "Cake"], 1),
        ("Is this your first visit to this branch?", ["Yes", "No"], 1),
        ("Com que frequência você visita o restaurante?", ["Sempre", "Raramente"], 1),
        ("Visit frequency", ["Weekly", "Rarely"], 1),
        ("2. Which branch did you visit?", ["Quay", "Airport"], 2),
        ("Where did you eat today?", ["Luna Grill", "Heron Cafe"], 2),
    ],
)
def test_only_a_question_that_asks_for_the_restaurant_names_it(read, question, answers, venues):
    rows = "".join(f"{answers[n % 2]},{1 + n % 5}\n" for n in range(8))
    assert read(f"{question},Overall rating\n{rows}").reviews["venue_id"].nunique() == venues


def folders(save, *names, file="reviews.csv"):
    return [save(f"{name}/{file}", f"stars,text\n5,{TEXTS[n]}\n") for n, name in enumerate(names)]


def test_files_of_one_name_in_folders_of_their_own_are_asked_about(save):
    files = folders(save, "Luna", "Heron")
    with pytest.raises(Question, match="--venue-from folder"):
        read_reviews(files)
    assert by_name(read_reviews(files, venue_from="folder")) == {"Luna": 1, "Heron": 1}
    assert by_name(read_reviews(files, venue_from="file")) == {"Luna/reviews": 1, "Heron/reviews": 1}
    assert len(by_name(read_reviews(files, venue_from="all"))) == 1


@pytest.mark.parametrize("names", [("May", "June 2024"), ("2024-05", "2024-06"), ("google", "yelp"), ("old", "new")])
def test_folders_that_are_periods_or_sites_are_of_one_restaurant(save, names):
    files = folders(save, *names, file="Luna.csv")
    assert len(by_name(read_reviews(files))) == 1
    assert by_name(read_reviews(files, venue_from="file")) == {"Luna": 2}


def test_of_two_takeouts_the_newer_has_the_say(save):
    files = [
        save("a/reviews.json", page(11, range(3))),
        save("b/reviews.json", page(11, range(4)).replace("FOUR", "TWO")),
    ]
    for order in (files, files[::-1]):
        assert list(read_reviews(order).reviews["rating"]) == [2] * 4


def test_a_column_with_one_name_a_file_is_the_restaurant_in_any_language(save):
    names = ["Pod Lipami", "Stary Młyn"]
    files = [
        save(f"{number}.csv", "nazwa_lokalu,rating\n" + "".join(f"{name},{stars}\n" for stars in (5, 2, 4)))
        for number, name in enumerate(names)
    ]
    assert by_name(read_reviews(files)) == dict.fromkeys(names, 3)

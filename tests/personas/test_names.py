"""A name says only what holds for most members."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine.insights.personas.portraits import sizes
from engine.recommenders.personas import typed_names
from engine.recommenders.personas.documents import as_documents
from engine.recommenders.personas.names import Group, Marks, marks_of, persona_names, topic_names

# Twenty venues, the first ten 20 km north of the others. Each half has the same ten cuisines.
VENUES = pd.DataFrame(
    {
        "name": [f"Place {number}" for number in range(20)],
        "cuisine": [f"{kind} restaurant" for kind in ("Japanese", "Turkish", *"CDEFGHIJ")] * 2,
        "city": None,
        "price": np.nan,
        "latitude": np.nan,
        "longitude": np.nan,
    }
)
EVERYWHERE = [{venue: 5} for venue in range(20)] * 20


def name_of(histories, venues=VENUES, specialities=None):
    groups = [Group(as_documents(each, 20), np.ones(len(each))) for each in (histories, EVERYWHERE)]
    return persona_names(marks_of(groups, venues, pd.Series(specialities or {}, dtype="str")))[0]


def test_a_cuisine_names_a_persona_only_if_most_members_go_there_and_like_it():
    others = [{venue: 5} for venue in range(2, 10)]
    assert name_of([{0: 5}] * 9 + others) == "Japanese fans"
    assert name_of([{0: 5}] * 5 + [{1: 5}] * 4 + others) == "Japanese and Turkish fans"
    assert name_of([{0: 5}] * 3 + [{venue: 5} for venue in range(20)]) == "Guests of Place 0 and others"
    assert name_of([{0: 1}] * 9 + others) == "Guests of Place 0"


def test_one_busy_member_does_not_name_the_others():
    assert "Japanese" not in name_of([{0: 5, 10: 5}] * 2 + [{venue: 5} for venue in range(1, 10)])


def test_guests_of_one_neighbourhood_are_named_for_it():
    north = [{venue: 5} for venue in (3, *range(10))]
    assert name_of(north, VENUES.assign(city=["Northgate"] * 10 + ["Quay"] * 10)) == "Northgate diners"
    placed = VENUES.assign(latitude=[45.2] * 10 + [45.0] * 10, longitude=4.0)
    assert name_of(north, placed) == "Diners near Place 3"


def test_without_cuisines_a_dish_that_their_venues_are_known_for_names_them():
    guests = [{0: 5}, {1: 5}, {2: 4}, {7: 5}]
    assert name_of(guests, VENUES.assign(cuisine=None), {0: "taco", 1: "taco", 2: "taco", 7: "pho"}) == "Taco fans"


def test_namesakes_are_told_apart():
    same = Marks(foods=["taco"], places=["Mesa"], price="", near="", venues=["El Sol", "La Luna"])
    names = persona_names([same._replace(near="near La Luna"), same, same])
    assert names[:2] == ["Taco fans in Mesa near La Luna", "Taco fans in Mesa (El Sol and others)"]
    assert len(set(names)) == len(set(topic_names([same] * 3))) == 3


def test_a_typed_name_follows_its_guests_and_waits_when_they_are_gone(tastes):
    typed_names.rename(tastes, tastes.edits, 2, "  The  islanders ")
    assert sizes(tastes)["name"].tolist() == ["Thai fans", "The islanders", "Pizza fans"]
    with pytest.raises(engine.UserError, match="Another persona"):
        typed_names.rename(tastes, tastes.edits, 1, "the islanders")
    tastes.edits.set(typed_names.KIND, "old", {"name": "Gone", "words": {"closed": 9}})
    assert typed_names.waiting_names(tastes) == {"old": "Gone"}
    assert tastes.guest("Greek-1").placement().name == "The islanders"
    typed_names.rename(tastes, tastes.edits, 2, "")
    assert tastes.guest("Greek-1").placement().name == "Greek fans"

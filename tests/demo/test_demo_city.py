import re
from random import Random

import pandas as pd
import pytest

import engine
from engine.ingest.screening.screen import Screen
from sample_data import city, stories
from sample_data.files import settings_in
from sample_data.grammar import Grammar, Reference, parse, read_rules
from sample_data.retelling import GRAMMAR
from sample_data.visits import SUBJECTS


@pytest.fixture(scope="module")
def built():
    return city.build()


@pytest.fixture(scope="module")
def texts(built):
    return pd.concat([built.reviews["text"], built.reviews["reply"]]).dropna()


def test_it_has_the_size_and_shape_of_a_real_export(built):
    reviews, venues = built.reviews, built.venues
    assert 7_500 < len(reviews) < 8_500
    assert (reviews["user_id"].nunique(), len(venues), reviews["venue_id"].nunique()) == (900, 80, 80)
    assert reviews["date"].dt.year.unique().tolist() == [2024, 2025, 2026]
    assert reviews["review_id"].is_unique
    assert reviews["rating"].value_counts().sort_index().is_monotonic_increasing
    assert 0.5 < reviews["rating_food"].notna().mean() < 0.9
    assert venues.notna().all(axis=None)
    words = reviews["text"].str.count(" ") + 1
    assert words.quantile(0.05) < 12 < 90 < words.quantile(0.95)


def test_a_seed_gives_one_city():
    first, again, other = (city.generate(seed=seed, scale=0.05)[0] for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_the_smallest_city_still_has_every_storys_venue():
    _, venues = city.generate(scale=0.001)
    places = [value for value in vars(stories).values() if isinstance(value, stories.Place)]
    assert {(place.venue_id, place.name) for place in places} <= set(
        zip(venues["venue_id"], venues["name"], strict=True)
    )


def test_its_files_are_read_whole(tmp_path):
    reviews, venues = city.write(tmp_path / "new folder", scale=0.1)
    dataset, (expected, _) = engine.read_reviews([reviews], venues=venues), city.generate(scale=0.1)
    assert dataset.reviews["rating"].tolist() == expected["rating"].tolist()
    assert dataset.reviews["rating_value"].count() == expected["rating_value"].count()
    assert dataset.venues[["cuisine", "price", "city", "latitude"]].notna().all(axis=None)


@pytest.mark.parametrize(
    "fault",
    [
        r"[{}<>|@\[\]]",  # the grammar's own marks
        r"  | [,.!?;]|^\s|\s$|,,|,\.",
        r"\b[Aa] (?!one\b|u)[aeiou]",
        r"\b[Aa]n [b-df-gj-np-tv-z]",
        r"\b(?:fries|tacos|oysters|dumplings|pancakes|wings) (?:was|is) (?!the\b)",
        r"\bthe (?:burrito|brisket|hummus|carbonara) (?:were|are)\b",
    ],
)
def test_the_text_has_no_slips_of_the_generator(texts, fault):
    assert texts[texts.str.contains(fault)].tolist() == []


def test_no_review_says_a_thing_twice_and_few_reviews_are_alike(built):
    texts = built.reviews["text"].dropna()
    sentences = texts.map(lambda text: [part for part in re.split(r"[.!?]+\s*", text) if part.count(" ") > 2])
    assert [parts for parts in sentences if len(parts) != len(set(parts))] == []
    assert sentences.explode().nunique() > 0.5 * sentences.map(len).sum()


def test_words_agree_with_stars(built):
    text, stars = built.reviews["text"].str.lower(), built.reviews["rating"]
    assert stars[text.str.contains("highly recommend|can't wait to|never disappoints")].min() == 5
    assert stars[text.str.contains("never again|waste of money|zero stars")].max() == 1
    assert stars[text.str.contains("soggy and|rude staff|filthy")].max() <= 4


@pytest.mark.parametrize(("seed", "scale"), [(1, 1.0), (2, 0.3), (3, 0.05)])
def test_no_honest_guest_is_even_flagged(seed, scale):
    reviews, venues = city.generate(seed=seed, scale=scale)
    evidence = Screen(reviews.assign(date_precision="day"), venues).evidence()
    assert set(evidence["user_id"]) == set(stories.FAKE_REVIEWERS)
    assert evidence["clear"].all()


def references(parts):
    for part in parts:
        if isinstance(part, Reference):
            yield part.name
        elif not isinstance(part, str):
            yield from references(part)


def test_every_subject_and_kind_of_dish_has_its_rules():
    moods = [(name, "good") for name in SUBJECTS if name != "neglect"]
    moods += [(name, "bad") for name in SUBJECTS if SUBJECTS[name].harm]
    needed = {f"{name}.{mood}.{part}" for name, mood in moods for part in ("lead", "detail", "brief")}
    needed |= {f"reply.{name}" for name, mood in moods if mood == "bad"}
    kinds = {kind for menu in settings_in("menus").values() for kind in menu}
    needed |= {f"{kind}.{mood}.{part}" for kind in kinds for mood in ("good", "bad") for part in ("how", "note")}
    assert needed <= set(read_rules(GRAMMAR))


def test_every_rule_can_be_said_on_any_visit():
    rules = read_rules(GRAMMAR)
    named = {name for rule in rules.values() for phrasing in rule for name in references(phrasing.parts)}
    grammar, facts = Grammar(Random(0), GRAMMAR), dict.fromkeys(named - set(rules), "x")
    assert all(grammar.say(rule, facts, set()) for rule in rules)


def test_a_line_is_parsed_into_tags_text_alternatives_and_references():
    phrasing = parse("@kids we {ate|had {a|the} <dish>}!")
    assert phrasing.needs == {"kids"}
    assert phrasing.parts == ("we ", ["ate", ("had ", ["a", "the"], " ", Reference("dish"))], "!")
    with pytest.raises(ValueError, match="Unbalanced"):
        parse("we {ate|drank")

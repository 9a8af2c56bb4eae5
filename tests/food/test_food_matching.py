"""The vocabulary and its context rules, without the reader."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.food import spelling
from engine.food.matching import listed_matcher
from engine.food.model import FoodModel
from engine.food.vocabulary import CUES, ENGLISH, FOODS, listed_entries
from engine.resources import read_lines
from engine.text.tokens import tokenize


def mentions(*texts, matcher=None):
    """(as written, dish) for each mention."""
    tokens = tokenize(texts)
    found = (matcher or listed_matcher()).find(tokens)
    places = zip(tokens.text_index[found.first], tokens.starts[found.first], tokens.ends[found.stop - 1], strict=True)
    return [(texts[i][a:b], found.dishes[dish]) for (i, a, b), dish in zip(places, found.dish, strict=True)]


def written(*texts, matcher=None):
    return [text for text, _ in mentions(*texts, matcher=matcher)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I loved the spicy tuna roll.", ["spicy tuna roll"]),
        ("Tasty bacon-wrapped dates and a poke bowl", ["bacon-wrapped dates", "poke bowl"]),
        ("The fish & chips were hot", ["fish & chips"]),
        ("tacos de lengua, then flan", ["tacos de lengua", "flan"]),
        ("good burgers fries too", ["burgers", "fries"]),
        ("The calamari appetizer is big", ["calamari"]),
        ("- pizza\n- salad", ["pizza", "salad"]),
        ("The wrap was dry", ["wrap"]),
        ("宫保鸡丁和香辣鸡腿堡都不错", ["宫保鸡丁", "香辣鸡腿堡"]),
    ],
)
def test_finds_whole_names(text, expected):
    assert written(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "It is no Burger King",
        "They have a wrap-around patio",
        "We had to wrap things up",
        "We ate at Noodle Palace",
        "Our server Ginger was great",
        "Bright orange walls",
        "That was the icing on the cake",
        "A hot day and a red bowl",
        "这家火锅店炒鸡棒",
    ],
)
def test_ignores_other_senses(text):
    assert written(text) == []


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        (["burger", "Burgers", "hamburger", "burger's"], "burger"),
        (["mac and cheese", "Mac & Cheese", "mac n cheese", "mac-n-cheese", "macaroni and cheese"], "mac and cheese"),
        (["crème brûlée", "creme brulee"], "crème brûlée"),
        (["hash browns", "hashbrowns"], "hash browns"),
        (["chocolate chip cookies", "chocolate-chip cookie"], "chocolate chip cookie"),
        (["西红柿", "番茄"], "番茄"),
    ],
)
def test_spellings_share_a_name(spellings, name):
    assert [dish.name for _, dish in mentions(*spellings)] == [name] * len(spellings)


@pytest.mark.parametrize(
    ("text", "family", "kind"),
    [
        ("pepperoni pizza", "pizza", "food"),
        ("bacon cheeseburger", "burger", "food"),
        ("grilled salmon filet", "salmon", "food"),
        ("tacos al pastor", "tacos", "food"),
        ("coffee cake", "cake", "food"),
        ("chocolate milkshake", "milkshake", "drink"),
        ("pinot noir", "wine", "drink"),
        ("拿铁", "咖啡", "drink"),
    ],
)
def test_rolls_up_and_tells_drinks_from_food(text, family, kind):
    [(_, dish)] = mentions(text)
    assert (dish.family, dish.kind) == (family, kind)


def test_a_venues_name_is_no_dish_unless_it_is_only_a_dish():
    matcher = FoodModel(venues=["The Lemongrass Junction", "Pad Thai", "Best Pizza"]).matcher
    texts = ("At Lemongrass Junction the Pad Thai lacks lemongrass", "love lemongrass junction", "Best Pizza ever")
    assert written(*texts, matcher=matcher) == ["Pad Thai", "lemongrass", "Pizza"]


PIECES = st.sampled_from(
    ["spicy", "tuna", "roll", "bowl", "de", "-", ",", ".", "\n", "King", "Burger", "wrap", "to", "🙂", "火锅"]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=12).map(" ".join)


@settings(deadline=None)
@given(st.lists(TEXTS, max_size=4))
def test_a_texts_mentions_do_not_depend_on_its_neighbours(texts):
    assert mentions(*texts) == [mention for text in texts for mention in mentions(text)]


def test_no_spelling_is_listed_twice():
    spellings = Counter(s for entry in listed_entries() if entry.role in FOODS for s in set(entry.spellings))
    assert [spelling for spelling, count in spellings.items() if count > 1] == []


def test_families_and_cues_name_real_entries():
    foods = [entry for entry in listed_entries() if entry.role in FOODS]
    names, spellings = {entry.name for entry in foods}, {s for entry in foods for s in entry.spellings}
    ambiguous = {word.strip() for line in read_lines(ENGLISH / "ambiguous.txt") for word in line.split(",")}
    assert {entry.family for entry in foods} - names == set()
    assert {*CUES["weak_heads"], *CUES["alone_only"]} - names == set()
    assert ambiguous - spellings == set()


@given(st.text("abcehosxy", min_size=3, max_size=8))
def test_a_plural_leads_back_to_its_singular(word):
    assert all(word in spelling.singulars(plural) for plural in spelling.plurals(word))


@given(st.text("火锅牛肉面", min_size=1, max_size=9))
def test_every_cut_spells_the_name(name):
    assert {"".join(cut) for cut in spelling.cuts(name)} == {name}


def test_the_speller_forgives_slips_in_longer_words_only():
    speller = spelling.Speller(["bruschetta", "salmon", "taco"])
    words = ["brushceta", "salomn", "sermon", "tako"]
    assert [speller.intended(word) for word in words] == ["bruschetta", "salmon", None, None]

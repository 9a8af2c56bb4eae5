import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.food import edits
from engine.food.api import read_dishes
from engine.food.menu import dish_name, read_menu
from engine.food.model import FoodModel
from engine.food.vocabulary import Entry, Role
from engine.ingest.questions import Question


def found(text, *made, discovered=()):
    mentions = FoodModel(discovered, edits=dict(made)).find(read_dishes([text]))
    return list(zip(mentions["dish"], mentions["family"], mentions["kind"], strict=True))


def test_an_added_dish_takes_family_and_kind_from_its_name_or_from_the_analyst():
    made = (edits.addition("Midnight  Train Burger"), edits.addition("Zombie", kind="drink", family="Cocktail"))
    assert found("We had two midnight-train burgers and a Zombie", *made) == [
        ("midnight train burger", "burger", "food"),
        ("zombie", "cocktail", "drink"),
    ]


def test_adding_a_listed_dish_does_not_split_it():
    assert found("one taco, two tacos", edits.addition("Taco")) == [("tacos", "tacos", "food")] * 2


def test_an_added_everyday_word_counts_only_in_talk_of_eating():
    assert found("I ordered the classic. A classic mistake.", edits.addition("Classic")) == [
        ("classic", "classic", "food")
    ]


def test_edits_apply_in_other_languages():
    text = "Nous avons mangé des quenelles, le Grand Canut et une tarte. Le vin était très bon."
    made = (
        edits.addition("Grand Canut", kind="drink"),
        edits.merger("quenelles", "brochet", {}),
        edits.rejection("tarte"),
    )
    assert [(dish, kind) for dish, _, kind in found(text, *made)] == [
        ("brochet", "food"),
        ("grand canut", "drink"),
        ("vin", "drink"),
    ]


def test_merges_follow_a_chain_and_carry_the_family():
    made = (edits.merger("chips", "frites maison", {}), edits.merger("frites maison", "fries", {}))
    assert found("chips, garlic chips", *made) == [("fries", "fries", "food"), ("garlic chips", "fries", "food")]


def test_an_added_dish_is_still_found_once_it_is_merged():
    added = edits.addition("Zombie", kind="drink")
    merged = edits.merger("zombie", "cocktail", dict([added]))
    assert found("We ordered a zombie", merged) == [("cocktail", "cocktail", "drink")]
    assert FoodModel(edits=dict([merged])).matching_edits == dict([added])


def test_a_merge_may_not_go_in_a_circle():
    with pytest.raises(UserError, match="already counts"):
        edits.merger("fries", "chips", dict([edits.merger("chips", "fries", {})]))


def test_a_rejected_dish_goes_and_its_variants_stay():
    assert found("sauce, garlic sauce", edits.rejection("Sauce")) == [("garlic sauce", "sauce", "food")]


def test_a_rejected_discovery_no_longer_lengthens_other_names():
    patio = [Entry("patio", "patio", Role.DISH, ("patio",))]
    assert found("patio pizza", edits.rejection("patio"), discovered=patio) == [("pizza", "pizza", "food")]


@pytest.mark.parametrize("name", ["", "  ", "12.50", "x" * 200])
def test_a_name_must_be_a_name(name):
    with pytest.raises(UserError, match="name"):
        edits.addition(name)


@settings(max_examples=8, deadline=None)
@given(st.text(max_size=20))
def test_any_accepted_name_can_be_applied(name):
    try:
        made = edits.addition(name), edits.merger("pizza", name, {})
    except UserError:
        return
    assert len(found("a good pizza", *made)) >= 1


@pytest.mark.parametrize(
    ("name", "content", "dishes"),
    [
        ("m.txt", "STARTERS\n- Chicken 65 ..... £6.50\nHaleem (v) - slow cooked\n\nHaleem\n", ["chicken 65", "haleem"]),
        ("m.txt", "Haleem\n", ["haleem"]),
        ("m.txt", "Haleem: wheat, lamb\nPaya: trotters, ginger\n", ["haleem", "paya"]),
        ("m.csv", "Price,Item\n9.50,Haleem\n4,Zombie\n", ["haleem", "zombie"]),
        ("m.csv", "Haleem,Mains\nPaya,Mains\n", ["haleem", "paya"]),
        ("m.csv", "Dish\nHaleem\n", ["haleem"]),
        ("m.csv", "菜名,价格\n大侠毛肚,38\n", ["大侠毛肚"]),
    ],
)
def test_reads_menus(name, content, dishes):
    assert read_menu(name, content.encode())["dish"].tolist() == dishes


def test_a_menu_whose_encoding_cannot_be_told_asks_for_it():
    content = "Dish\nBigos\nŻurek\n".encode("cp1250")
    with pytest.raises(Question):
        read_menu("menu.csv", content)
    assert read_menu("menu.csv", content, "cp1250")["dish"].tolist() == ["bigos", "żurek"]


def test_a_menus_categories_mark_its_drinks():
    menu = read_menu("m.csv", b"Name;Category\nZombie;Cocktails\nHaleem;Mains\n")
    assert menu["kind"].fillna("").tolist() == ["drink", ""]


@pytest.mark.parametrize("content", [b"", b"12\n13\n", b"%PDF-1.7 ..."])
def test_a_file_without_dishes_is_refused_by_name(content):
    with pytest.raises(UserError, match="lunch"):
        read_menu("lunch.txt", content)


@given(st.text(max_size=120))
def test_every_menu_line_gives_a_valid_name_or_none(line):
    name = dish_name(line)
    assert not name or edits.checked(name) == name

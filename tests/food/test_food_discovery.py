"""Dishes that the reader finds, confirms or refuses, through `find_foods`."""

import subprocess
import sys

import numpy as np
import pytest

import engine
from engine.errors import UserError
from engine.food.api import read_dishes
from engine.food.model import FoodModel
from engine.food.settings import FoodSettings
from engine.food.unlisted import UnlistedDishes

LOCAL = [
    "We ordered the sheftalia and a salad.",
    "The sheftalia was juicy and well seasoned.",
    "I had the haleem with naan.",
    "Their haleem is rich and spicy.",
    "Our waiter Stavroulakis was lovely.",
    "We drove over from Kalopanayiotis.",
]


def test_learns_local_dishes_that_no_list_holds():
    assert set(engine.find_foods(LOCAL)["food"]) == {"sheftalia", "haleem", "salad", "naan"}


def test_a_learned_dish_is_matched_beyond_the_sentences_read():
    found = engine.find_foods(LOCAL * 40, settings=FoodSettings(sample_words=400))
    assert (found["food"] == "sheftalia").sum() == 80


def test_a_recurring_slip_for_a_far_commoner_ordinary_word_is_no_dish():
    slips = ["We ordered the kitcen and it was delicious."] * 3

    def learned(texts):
        return {entry.name for entry in FoodModel.fit(read_dishes(texts)).discovered}

    assert "kitcen" in learned(slips)
    assert "kitcen" not in learned([*slips, *["They have an open kitchen."] * 150])


def test_typos_join_the_dish_they_mean():
    found = engine.find_foods(["I ordered the bruscheta and the lasanga.", "We had the calimari to start."])
    assert found["food"].tolist() == ["bruschetta", "lasagna", "calamari"]


def test_learns_names_with_words_that_are_no_food():
    found = engine.find_foods(["I ordered the Godzilla roll and a terrific salad.", "We shared two Godzilla rolls."])
    assert found["food"].tolist() == ["godzilla roll", "salad", "godzilla roll"]


def test_learns_chinese_dishes_from_word_classes():
    found = engine.find_foods(["这里的松花蛋和盐水鸭都好吃", "服务员是个笨蛋"])
    assert found["food"].tolist() == ["松花蛋", "盐水鸭"]


def test_each_mention_gets_the_sentiment_of_its_clause():
    text = "Great ribs but soggy fries"
    found = engine.find_foods([None, text])
    assert [text[start:end] for start, end in zip(found["start"], found["end"], strict=True)] == ["ribs", "fries"]
    assert found["text_index"].tolist() == [1, 1]
    assert np.sign(found["sentiment"]).tolist() == [1, -1]


@pytest.mark.parametrize("texts", [[], [None], ["", "🙂", "..."]])
def test_texts_without_words_give_an_empty_table(texts):
    found = engine.find_foods(texts)
    assert found.empty
    assert {"text_index", "start", "end", "food", "sentiment"} <= set(found)


def test_a_single_string_is_refused():
    with pytest.raises(UserError, match="list of texts"):
        engine.find_foods("pizza")


def test_a_dish_that_is_only_listed_or_too_dear_has_no_opinion():
    found = engine.find_foods(["We ordered a burger and a salad.", "We waited an hour for the pizza."])
    assert found["sentiment"].tolist() == [0, 0, 0]


def test_other_rare_words_are_no_foods():
    texts = [
        "The menú is short but the drinks are good.",
        "We sat in the igloos.",
        "I came with my fiancée.",
        "It is next to tescos.",
    ]
    assert engine.find_foods(texts * 5).empty


def test_restaurants_names_are_no_dishes():
    names = [
        "We went to Sushi Samba for my birthday.",
        "I booked a table at sushi samba.",
        "The view is better at Duck & Waffle.",
    ]
    read = read_dishes([*names, "The sushi was fresh and the duck was tender."] * 3)
    found = FoodModel.fit(read, venues=["SUSHISAMBA Heron Tower"]).find(read)
    assert found["dish"].tolist() == ["sushi", "duck"] * 3


@pytest.mark.parametrize(
    ("texts", "dishes"),
    [
        (["L'andouillette était délicieuse.", "Les andouillettes sont trop grasses."], ["andouillette"] * 2),
        (["Les huîtres sont fraîches.", "Nous avons pris des huitres.", "Très bonnes huîtres."], ["huîtres"] * 3),
        (["Das Schnitzel war trocken, aber die Weinkarte ist gut."], ["schnitzel"]),
        (["Harga murah dan sambalnya enak sekali.", "Sambel disini pedas dan enak, harga terjangkau."], ["sambal"] * 2),
        (["커피가 맛있어요", "케익도 맛있고 커피는 별로예요"], ["커피", "케이크", "커피"]),
    ],
)
def test_other_languages_get_merged_names(texts, dishes):
    assert engine.find_foods(texts)["food"].tolist() == dishes


@pytest.mark.parametrize(
    ("code", "written", "family", "kind"),
    [
        ("fr", "tarte au citron", "tarte", "food"),
        ("fr", "vin rouge", "vin", "drink"),
        ("fr", "café gourmand", "café gourmand", "food"),
        ("fr", "pâté", "pâté", "food"),
        ("fr", "pâtes", "pâtes", "food"),
        ("de", "apfelsaft", "saft", "drink"),
        ("de", "aubergine", "aubergine", "food"),
        ("id", "thai tea", "tea", "drink"),
        ("ko", "바닐라라떼", "라떼", "drink"),
        ("sv", "cappuccino", "cappuccino", "drink"),
    ],
)
def test_the_head_of_a_name_gives_its_family_and_kind(code, written, family, kind):
    dish = UnlistedDishes(code).dish(written)
    assert (dish.family, dish.kind) == (family, kind)


def test_a_mixed_list_keeps_each_texts_place():
    texts = [
        "The pizza was great.",
        "Le fromage était excellent.",
        None,
        "ラーメンがとても美味しかったです。",
        "Die Suppe war leider kalt.",
    ]
    found = engine.find_foods(texts)
    written = [texts[text][start:end] for text, start, end in found[["text_index", "start", "end"]].to_numpy()]
    assert [name for name in written if name.isascii()] == ["pizza", "fromage", "Suppe"]
    assert np.sign(found["sentiment"].iloc[[0, 1, -1]]).tolist() == [1, 1, -1]


def test_the_settings_of_format_1_are_read():
    assert FoodSettings.model_validate({"recogniser_words": 0, "telling_dishes": 9}) == FoodSettings(telling_dishes=9)


def test_the_caller_imports_neither_spacy_nor_torch():
    script = f"import sys, engine; engine.find_foods({LOCAL}); print({{'spacy', 'torch'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"

"""The shipped recogniser, through `find_foods`."""

import io
import pickletools
import subprocess
import sys

import numpy as np
import pytest

import engine
from engine.errors import UserError
from engine.food import hints
from engine.food.matching import listed_matcher
from engine.food.recogniser import PIPELINE, ordinary_words
from engine.food.sampling import SENTENCES_PER_QUESTION, informative_sentences
from engine.food.settings import FoodSettings
from engine.text.tokens import tokenize

LOCAL = [
    "We ordered the sheftalia and a salad.",
    "The sheftalia was juicy and well seasoned.",
    "I had the haleem with naan.",
    "Their haleem is rich and spicy.",
    "Our waiter Stavroulakis was lovely.",
    "We drove over from Kalopanayiotis.",
]


def test_learns_local_dishes_that_no_list_holds():
    listed = engine.find_foods(LOCAL, settings=FoodSettings(recogniser_words=0))
    assert set(listed["food"]) == {"salad", "naan"}
    assert set(engine.find_foods(LOCAL)["food"]) == {"sheftalia", "haleem", "salad", "naan"}


def test_a_learned_dish_is_matched_beyond_the_sentences_read():
    found = engine.find_foods(LOCAL * 40, settings=FoodSettings(recogniser_words=200))
    assert (found["food"] == "sheftalia").sum() == 80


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


def test_reading_grows_with_the_questions_and_not_with_the_corpus():
    tokens = tokenize(["We had the sheftalia.", "We had a good time."] * 500 + ["We had the haleem."])
    unknown = hints.hints_for(tokens, listed_matcher(), ordinary_words()) == hints.UNKNOWN
    chosen = informative_sentences(tokens, unknown, listed_matcher().find(tokens), max_words=10_000)
    assert len(chosen) == SENTENCES_PER_QUESTION + 1
    assert chosen[-1] == 1000


def test_the_caller_imports_neither_spacy_nor_torch():
    script = f"import sys, engine; engine.find_foods({LOCAL}); print({{'spacy', 'torch'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_the_pipeline_holds_no_pickle():
    for file in filter(lambda path: path.is_file(), PIPELINE.rglob("*")):
        with pytest.raises(ValueError):
            pickletools.dis(file.read_bytes(), out=io.StringIO())

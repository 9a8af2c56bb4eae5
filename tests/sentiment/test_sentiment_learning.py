import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.sentiment.model import SentimentModel
from engine.sentiment.so_pmi import so_pmi
from engine.text.tokens import tokenize

ENGLISH = ["delicious and zingy noodles"] * 30 + ["terrible claggy noodles"] * 30 + ["delicious rarebit"] * 9
CHINESE = ["好吃，火锅，晶莹"] * 30 + ["难吃，火锅，浑浊"] * 30
MEETINGS = arrays(np.int64, (6, 3), elements=st.integers(0, 50))


def learned_sides(texts):
    learned = SentimentModel.fit(tokenize(texts)).learned
    return dict(zip(learned["word"], np.sign(learned["so_pmi"]), strict=True))


def test_words_take_the_side_of_their_company_and_neutral_or_rare_ones_are_left_out():
    assert learned_sides(ENGLISH + CHINESE) == {"zingy": 1, "claggy": -1, "晶莹": 1, "浑浊": -1}


def test_a_negated_seed_is_no_company():
    assert "gloopy" not in learned_sides([*ENGLISH, *["gloopy, not delicious"] * 30])


def test_nothing_is_learned_from_praise_alone():
    assert learned_sides(["delicious and zingy"] * 50) == {}


def test_learned_words_survive_saving_and_yield_to_corrections(tmp_path):
    SentimentModel.fit(tokenize(ENGLISH)).save(tmp_path)
    tokens = tokenize(["very zingy", "not zingy", "claggy"])
    assert SentimentModel.load(tmp_path).text_scores(tokens)["score"].tolist() == [0.375, -0.375, -0.375]
    assert SentimentModel.load(tmp_path, {"zingy": 0, "claggy": 1}).text_scores(tokens)["score"].tolist() == [0, 0, 1]


def test_so_pmi_by_hand():
    score, leans = so_pmi(np.array([[30], [10], [20]]), np.array([[2], [22], [36]]))
    assert score == pytest.approx(np.log2([31 / 3, 11 / 23, 21 / 37]))
    assert leans.tolist() == [True, True, False]


@given(MEETINGS, MEETINGS)
def test_swapping_the_seeds_flips_so_pmi(praise, complaint):
    score, swapped = so_pmi(praise, complaint)[0], so_pmi(complaint, praise)[0]
    assert np.isfinite(score).all()
    np.testing.assert_allclose(score, -swapped, atol=1e-9)

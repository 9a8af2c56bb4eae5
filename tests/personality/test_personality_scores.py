import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.personality.calibration import Calibration
from engine.personality.files import SHIPPED
from engine.personality.model import CompactModel
from engine.personality.reviews import ReviewScorer
from engine.personality.terms import PAIR, PIECE, STYLE, WORD, count_terms
from engine.personality.traits import TRAITS
from engine.text.tokens import tokenize

WARM = "I love my friends so much and I feel so happy and grateful for their beautiful hearts! Thank you all :) " * 12
COLD = "That argument is incorrect. The system is inefficient, and the data do not support the conclusion at all. " * 12


def terms_of(text, kind, **options):
    block = count_terms(tokenize([text]), **options).blocks[kind]
    names = block.term.unique()
    counts = block.count(names).toarray()[0]
    return {name: count for name, count in zip(names.to_pylist(), counts, strict=True) if count}


def test_style_is_spelt_out():
    found = terms_of("WOW!!! so good... :-) said Ann 😊", WORD)
    assert found == {"wow": 1, "so": 1, "good": 1, "said": 1, "ann": 1} | {
        "<capitals>": 1,
        "<!!!>": 1,
        "<...>": 1,
        "<smile>": 2,
        "<name>": 1,
        "<no-capital>": 2,
    }
    assert "<grin>" not in terms_of("Grade: D", WORD)


def test_pairs_pieces_and_styles():
    assert terms_of("Not bad!!", PAIR) == {"not bad": 1, "bad <!!!>": 1}
    assert terms_of("The", PIECE) == dict.fromkeys([" th", "the", "he ", " the", "the "], 1)
    assert terms_of("We worried", STYLE) == {"we": 1, "worry": 1, "short_words": 1, "long_words": 1}


def test_a_muted_word_only_adds_length():
    assert terms_of("We ate Pizza", WORD, muted={"pizza"}) == {"we": 1, "ate": 1}
    assert terms_of("We ate Pizza today", PAIR, muted={"pizza"}) == {"we ate": 1}
    assert count_terms(tokenize(["We ate pizza."]), muted={"pizza"}).words.tolist() == [3]


def test_the_shipped_model_tells_feeling_from_logic():
    scores = engine.score_personality([WARM, COLD])
    assert list(scores) == list(TRAITS)
    assert scores["mbti_thinking"][0] < 0.3 < 0.7 < scores["mbti_thinking"][1]
    assert scores["big5_agreeableness"][0] > scores["big5_agreeableness"][1]


def test_too_little_or_foreign_text_gets_no_score():
    french = "Nous avons passé une très bonne soirée avec nos amis et nous reviendrons bientôt. " * 20
    texts = [None, "", "🍕🍕", "Lovely evening, thank you all", "很好吃" * 200, french, "cut \ud83d emoji", WARM]
    assert engine.score_personality(texts).notna().all(axis=1).tolist() == [False] * 7 + [True]
    assert engine.score_personality(texts[3:4], min_words=1).notna().all(axis=None)
    assert engine.score_personality([]).shape == (0, 9)


@settings(max_examples=10, deadline=None)
@given(st.lists(st.text() | st.text("aZ :)!.'<3", max_size=30), max_size=4))
def test_a_score_does_not_depend_on_the_other_texts(others):
    together = engine.score_personality([*others, COLD], min_words=1)
    assert np.allclose(together.iloc[-1], engine.score_personality([COLD]).iloc[0], atol=1e-5)
    assert not ((together < 0) | (together > 1)).any(axis=None)


def test_mistakes_get_a_message(tmp_path):
    with pytest.raises(engine.UserError, match="compact, transformer"):
        engine.score_personality([WARM], model="bert")
    with pytest.raises(engine.UserError, match="list of texts"):
        engine.score_personality(WARM)
    (tmp_path / "mbti.npz").write_text("damaged")
    for model in ("compact", "transformer"):
        with pytest.raises(engine.UserError, match=f"no complete {model}"):
            engine.score_personality([WARM], model=model, folder=tmp_path)


def test_scoring_imports_no_heavy_library():
    script = "import engine, sys; engine.score_personality(['Hi']); print({'sklearn', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_confidence_follows_the_length():
    calibration = Calibration(np.array([10.0, 1000.0]), np.ones((2, 1)), np.array([[1.0], [3.0]]))
    log_odds = calibration.log_odds(np.full((5, 1), 2.0), np.array([0, 5, 10, 100, 9999]))
    assert np.allclose(log_odds[:, 0], [0, 0.5, 1, 2, 3])


@pytest.fixture(scope="module")
def fitted(invented_reviews):
    reviews = invented_reviews.dropna(subset=["text", "rating"])
    tokens, ratings = tokenize(reviews["text"]), reviews["rating"].to_numpy(float)
    return ReviewScorer.fit(CompactModel.load(), None, tokens, ratings), tokens, ratings


def test_review_scores_say_neither_stars_nor_length_nor_subject(fitted):
    scorer, tokens, ratings = fitted
    scores = scorer.score(tokens, ratings)
    raw = scorer.compact.review_scores(count_terms(tokens))

    def largest_correlation(values):
        covariance = np.cov(np.column_stack([ratings, np.log(scores["words"] + 1), values]).T, aweights=scores["words"])
        return np.abs(covariance / np.sqrt(np.outer(*[covariance.diagonal()] * 2)))[:2, 2:].max()

    assert largest_correlation(scores[list(TRAITS)]) < 0.03 < 0.08 < largest_correlation(raw)
    assert np.allclose(np.average(scores[list(TRAITS)], axis=0, weights=scores["words"]), 0, atol=0.02)
    assert "service" in scorer.muted
    assert "i" not in scorer.muted


def test_one_odd_review_cannot_decide_a_profile(fitted):
    scorer, tokens, ratings = fitted
    usual, odd = scorer.score(tokens, ratings), scorer.score(tokenize(["Party party " + "😍 ?" * 500]), np.array([5.0]))
    assert (odd[list(TRAITS)].abs().iloc[0] * 2 <= usual[list(TRAITS)].mul(usual["words"], axis=0).abs().max()).all()


def test_the_mean_of_review_scores_is_the_score_of_their_joined_text():
    model, parts = CompactModel.load(), [WARM[:104] + " zzqx", "Zzqx " + COLD]
    counts, whole = (count_terms(tokenize(texts)) for texts in (parts, ["\n".join(parts)]))
    mean = np.average(model.review_scores(counts), axis=0, weights=counts.words)
    assert np.allclose(mean, model.review_scores(whole)[0], atol=1e-4)


def test_a_saved_scorer_scores_the_same(fitted, tmp_path):
    scorer, tokens, ratings = fitted
    scorer.save(tmp_path, SHIPPED)
    pd.testing.assert_frame_equal(ReviewScorer.load(tmp_path).score(tokens, ratings), scorer.score(tokens, ratings))

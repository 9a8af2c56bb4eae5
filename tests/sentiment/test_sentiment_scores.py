import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.errors import UserError
from engine.sentiment.model import SentimentModel
from engine.sentiment.review_scores import review_scores
from engine.sentiment.settings import SentimentSettings
from engine.sentiment.word_lists import expand
from engine.text.tokens import tokenize

PUBLISHED = SentimentSettings(graded=False, complaint_weight=1)
PIECES = expand("great, not, very, but, and, or, it, was, awful, ribs, staff, although, if, 不, 好吃, 太, 咸, 😍, wait")
PIECES += [",", ".", "\n"]
REVIEWS = st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join) | st.text(max_size=20), max_size=5)


def model_with(corrections=None, settings=None):
    fitted = SentimentModel.fit(tokenize([]), settings=settings)
    return SentimentModel(fitted.learned, fitted.settings, corrections)


def lexicon_scores(texts, corrections=None, settings=None):
    return model_with(corrections, settings).text_scores(tokenize(texts))["score"].to_numpy()


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("tasty", 1),
        ("tasty, friendly, soggy", 1),
        ("not tasty", -1),
        ("It isn’t tasty", -1),
        ("never not tasty", 1),
        ("slightly soggy", -0.5),
        ("extremely tasty", 2),
        ("not very tasty", -1.5),
        ("not fresh or tasty", -2),
        ("not fresh and tasty", 0),
        ("No. Tasty!", 1),
        ("not only tasty", 1),
        ("tasty but soggy", 0.5 - 1.25),
        ("Although soggy, it was tasty", -0.5 + 1),
        ("I expected it to be tasty", 0),
        ("tasty " * 9, 5),
        ("soggy " * 9, -5),
        ("好吃", 1),
        ("不好吃", -1),
        ("不是很好吃", -1.5),
        ("有点咸", -0.5),
        ("太咸了", -1),
        ("太贵了", -1.5),
        ("好难吃", -1),
        ("好吃但是贵", 0.5 - 1.25),
        ("我住在咸阳，差不多三年", 0),
    ],
)
def test_the_published_rules(text, score):
    assert lexicon_scores([text], settings=PUBLISHED)[0] == pytest.approx(score)


def test_graded_words_rank_as_a_reader_would():
    texts = ["awful", "soggy", "okay", "not awful", "great", "amazing"]
    assert (np.diff(lexicon_scores(texts)) > 0).all()
    assert lexicon_scores(["not amazing"]) > lexicon_scores(["awful"])


def test_odd_input():
    assert engine.score_sentiment([]).shape == (0,)
    assert engine.score_sentiment([None, "", " "]).tolist() == [0, 0, 0]
    assert engine.score_sentiment(["👎"]) < 0
    assert lexicon_scores([None, "", "…", "pita and slaw", "👎"]).tolist() == [0, 0, 0, 0, -3]
    with pytest.raises(UserError, match="list of texts"):
        engine.score_sentiment("tasty")


def test_any_language_is_scored():
    liked = ["Die Pizza war hervorragend", "Un repas délicieux, merci !", "Makanannya enak sekali", "菜很好吃"]
    disliked = ["Das Essen war kalt und teuer", "Le service était déplorable", "Pelayanannya sangat buruk", "太难吃了"]
    scores = engine.score_sentiment(liked + disliked)
    assert np.sign(scores).tolist() == [1] * 4 + [-1] * 4
    assert np.abs(scores).max() <= 5


def test_the_lexicon_has_a_share_in_its_own_languages_and_corrections_count_in_all():
    reviews = pd.DataFrame({"language": ["en", "fr", "fr", "en"], "corrected": [0, 0, -2, -2]})
    scores = review_scores(reviews.assign(sentences=4, total=3.0, score=reviews["corrected"] + 0.0, base_score=0.0))
    assert scores["reader_score"].tolist() == [3] * 4
    assert scores["score"].tolist() == pytest.approx([2, 3, 1, 0])
    assert scores["lexicon_score"].isna().tolist() == [False, True, True, False]


def test_corrections_overrule_the_lists():
    model = model_with({"Sick": 2, "soggy": 0, "on  fleek": 1, "上头": 1})
    tokens = tokenize(["sick", "soggy", "not on fleek", "很上头"])
    assert model.text_scores(tokens)[["score", "corrected"]].T.to_numpy().tolist() == [[2, 0, -1.5, 1.5]] * 2
    assert model.explain(tokens)["origin"].tolist() == ["corrected"] * 3


@pytest.mark.parametrize("correction", [{" ": 1}, {"good": 9}, {"good": float("nan")}])
def test_a_bad_correction_is_refused(correction):
    with pytest.raises(UserError):
        model_with(correction)


@given(REVIEWS)
@settings(deadline=None, max_examples=40)
def test_the_breakdown_adds_up_to_the_score(texts):
    model, tokens = model_with(), tokenize(texts)
    words = model.explain(tokens)
    product = words[["weight", "negation", "degree", "emphasis", "complaint"]].prod(axis=1)
    sums = np.bincount(words["text_index"], product, len(texts))
    np.testing.assert_allclose(lexicon_scores(texts), sums.clip(-5, 5), atol=1e-5)


@given(REVIEWS)
@settings(deadline=None, max_examples=40)
def test_a_review_is_read_the_same_alone_and_in_a_batch(texts):
    assert lexicon_scores(texts).tolist() == [lexicon_scores([text])[0] for text in texts]

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.errors import UserError
from engine.sentiment.model import SentimentModel
from engine.sentiment.settings import SentimentSettings
from engine.sentiment.theme_tagger import ThemeTagger
from engine.sentiment.word_lists import expand
from engine.text.tokens import tokenize

PUBLISHED = SentimentSettings(graded=False, complaint_weight=1)
PIECES = expand("great, not, very, but, and, or, it, was, awful, ribs, staff, although, if, 不, 好吃, 太, 咸, 😍, wait")
PIECES += [",", ".", "\n"]
REVIEWS = st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join) | st.text(max_size=20), max_size=5)


def model_with(corrections=None, settings=None):
    fitted = SentimentModel.fit(tokenize([]), settings=settings)
    return SentimentModel(fitted.learned, fitted.settings, corrections)


def dish_sentiments(text, *dishes, model=None):
    tokens = tokenize([text])
    first = [np.searchsorted(tokens.ends, text.index(dish), side="right") for dish in dishes]
    stop = [np.searchsorted(tokens.starts, text.index(dish) + len(dish)) for dish in dishes]
    return (model or model_with()).score_spans(tokens, np.array(first), np.array(stop)).tolist()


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
    assert engine.score_sentiment([text], settings=PUBLISHED)[0] == pytest.approx(score)


def test_graded_words_rank_as_a_reader_would():
    texts = ["awful", "soggy", "okay", "not awful", "great", "amazing"]
    assert (np.diff(engine.score_sentiment(texts)) > 0).all()
    assert engine.score_sentiment(["not amazing"]) > engine.score_sentiment(["awful"])


def test_odd_input():
    assert engine.score_sentiment([]).shape == (0,)
    assert engine.score_sentiment([None, "", "…", "pita and slaw", "👎"]).tolist() == [0, 0, 0, 0, -3]
    with pytest.raises(UserError, match="list of texts"):
        engine.score_sentiment("tasty")


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("great ribs but soggy fries", [1, -1]),
        ("great ribs and soggy fries", [1, -1]),
        ("The ribs were not good, the fries were.", [-1, 0]),
        ("The ribs, slaw and fries were great", [1, 1]),
        ("Awful ribs and fries", [-1, -1]),
        ("We had ribs and fries. They were superb.", [1, 1]),
        ("We had ribs and fries, but it was all cold.", [-1, -1]),
        ("We had the ribs and the fries were soggy.", [0, -1]),
        ("The waiter was rude. We had ribs with fries.", [0, 0]),
    ],
)
def test_a_dish_gets_the_verdict_of_its_own_clause(text, signs):
    lexicon_only = model_with(settings=SentimentSettings(implied=False))
    assert np.sign(dish_sentiments(text, "ribs", "fries", model=lexicon_only)).tolist() == signs


def test_chinese_dishes_get_their_own_verdicts():
    assert np.sign(dish_sentiments("毛肚很新鲜，但是牛肉太咸了", "毛肚", "牛肉")).tolist() == [1, -1]


def test_a_name_is_no_verdict():
    assert dish_sentiments("We had the crispy duck.", "crispy duck") == [0]


def test_the_learned_scorer_reads_a_complaint_without_sentiment_words():
    text = "The soup was mostly water with no noodles"
    assert dish_sentiments(text, "soup", model=model_with(settings=SentimentSettings(implied=False))) == [0]
    assert -1 <= dish_sentiments(text, "soup")[0] < 0


def test_corrections_overrule_the_lists_and_the_learned_scorer():
    model = model_with({"Sick": 2, "soggy": 0, "on  fleek": 1, "上头": 1})
    tokens = tokenize(["sick", "soggy", "not on fleek", "很上头"])
    assert model.score_texts(tokens).tolist() == [2, 0, -1.5, 1.5]
    assert dish_sentiments("soggy fries", "fries", model=model) == [0]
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
    np.testing.assert_allclose(model.score_texts(tokens), sums.clip(-5, 5), atol=1e-5)


@given(REVIEWS)
@settings(deadline=None, max_examples=40)
def test_a_review_is_read_the_same_alone_and_in_a_batch(texts):
    model, tagger = model_with(), ThemeTagger()

    def read(texts):
        tokens = tokenize(texts)
        scored = model.clause_scores(model.lexicon.read(tokens))
        mentions = tagger.mentions(tokens, scored).drop(columns="text_index")
        return model.score_texts(tokens).tolist(), scored.sentiment.tolist(), mentions.to_numpy().tolist()

    alone = [read([text]) for text in texts]
    for part, together in enumerate(read(texts)):
        assert together == [item for review in alone for item in review[part]]

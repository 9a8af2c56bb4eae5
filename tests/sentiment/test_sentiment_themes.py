import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import UserError
from engine.sentiment.model import SentimentModel
from engine.sentiment.theme_tagger import ThemeTagger
from engine.sentiment.themes import Theme, shipped_themes, theme_edit, themes_with
from engine.sentiment.word_lists import Role, base_entries, expand, seeds
from engine.text.tokens import tokenize


def mentions(text, edits=None):
    tokens = tokenize([text])
    model = SentimentModel.fit(tokens)
    return ThemeTagger(edits).mentions(tokens, model.clause_scores(model.lexicon.read(tokens)))


def verdicts(text, edits=None):
    found = mentions(text, edits)
    return dict(zip(found["theme"], np.sign(found["sentiment"]), strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great ribs but a rude waiter", {"food": 1, "service": -1}),
        ("Lovely wait staff", {"service": 1}),
        ("The wait was very long", {"wait": -1}),
        ("I can't wait", {}),
        ("The food was overpriced", {"value": -1}),
        ("The portions are small, the decor is charming", {"portions": -1, "atmosphere": 1}),
        ("Filthy toilets and delicious coffee", {"cleanliness": -1, "drinks": 1}),
        ("They messed up my order", {"accuracy": -1}),
        ("The delivery was flawless", {"delivery": 1}),
        ("We both got food poisoning", {"illness": -1}),
        ("We had the ribs", {}),
        ("很好吃，但是服务员不热情，太贵了", {"food": 1, "service": -1, "value": -1}),
        ("回家就拉肚子", {"illness": -1}),
    ],
)
def test_themes_and_their_verdicts(text, expected):
    assert verdicts(text) == expected


def test_a_list_with_one_verdict_is_one_mention():
    text = "🙂 Sunday. The ribs, fries and slaw were superb. Bye"
    [found] = mentions(text).to_dict("records")
    assert text[found["start"] : found["stop"]] == "The ribs, fries and slaw were superb."
    assert text[found["word_start"] : found["word_stop"]] == "ribs"


def test_the_analyst_adds_changes_and_hides_themes():
    key, parking = theme_edit(None, Theme(label=" Parking ", words="Park{ing|ed}，停车"), {})
    edits = {key: parking, "food": {"hidden": True}, "service": {"ignored": "rude"}}
    assert verdicts("Awful parking. Great ribs. Rude!", edits) == {key: -1}
    assert verdicts("停车很方便", edits) == {key: 1}
    assert themes_with(edits)[key].label == "Parking"


def test_an_edit_stores_only_what_changed():
    renamed = shipped_themes()["wait"].model_copy(update={"label": "Speed"})
    assert theme_edit("wait", renamed, {}) == ("wait", {"label": "Speed"})


def test_with_every_theme_hidden_nothing_is_tagged():
    assert verdicts("Great ribs", {key: {"hidden": True} for key in shipped_themes()}) == {}


@pytest.mark.parametrize(
    ("theme", "message"),
    [
        (Theme(label=" ", words="x"), "name"),
        (Theme(label="service", words="x"), "already"),
        (Theme(label="Parking", words=" , "), "at least one word"),
        (Theme(label="Parking", words="park{ing"), "braces"),
        (Theme(label="Parking", words="{a|b}" * 40), "at most"),
    ],
)
def test_a_bad_theme_is_refused(theme, message):
    with pytest.raises(UserError, match=message):
        theme_edit(None, theme, {})


def test_lists_expand_their_choices():
    assert expand("tast{y|ier},\n{|very} good,, tasty") == ["tasty", "tastier", "good", "very good"]


@given(st.text("ab {}|,\n", max_size=20))
def test_any_list_is_read_or_refused(listed):
    try:
        phrases = expand(listed)
    except UserError:
        assert set(listed) & set("{}|")
    else:
        assert expand(", ".join(phrases)) == phrases


def test_each_language_has_thirty_listed_seeds_a_side():
    for sides in seeds():
        for words, sign in zip(sides, (1, -1), strict=True):
            entries = [base_entries()[word] for word in words]
            assert [(entry.role, np.sign(entry.weight)) for entry in entries] == [(Role.OPINION, sign)] * 30

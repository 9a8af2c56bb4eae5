from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.analysis.edits import EditSnapshot
from engine.errors import UserError
from engine.insights.inbox.lists import SEVERITY
from engine.insights.sentiment.try_it import try_text
from engine.reader.points import INCIDENT, POINTS
from engine.sentiment.model import SentimentModel
from engine.sentiment.themes import OCCASIONS, SHIPPED, Theme, theme_edit, themes_with
from engine.sentiment.word_lists import Role, base_entries, expand, seeds
from engine.text.tokens import tokenize


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """verdicts(text, theme=..., lexicon=...) gives the (theme, sign) pairs of a text under those edits."""
    folder = tmp_path_factory.mktemp("lexicon")
    SentimentModel.fit(tokenize([])).save(folder)

    def read(text, **edits):
        found = try_text(SimpleNamespace(edits=EditSnapshot(edits), model=lambda _: folder), text).mentions
        return set(zip(found["theme"], np.sign(found["sentiment"]), strict=True))

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ribs were delicious. The waiter was very rude.", {("food", 1), ("service", -1)}),
        ("The soup was delicious. The steak was cold.", {("food", 1), ("food", -1)}),
        ("Les prix sont beaucoup trop chers.", {("value", -1)}),
        ("We came on a Tuesday.", set()),
        ("", set()),
    ],
)
def test_themes_and_their_verdicts(verdicts, text, expected):
    assert verdicts(text) == expected


def test_every_point_has_a_theme_and_every_incident_a_severity():
    assert {point.theme for point in POINTS.values()} == set(SHIPPED) - set(OCCASIONS)
    assert sorted(SEVERITY) == sorted(key for key, point in POINTS.items() if point.kind == INCIDENT)


def test_an_own_theme_takes_the_verdict_of_its_clause(verdicts):
    key, theme = theme_edit(None, Theme(label=" Host ", words="Host{|ess}，周二", subjects="Tuesday"), {})
    assert themes_with({key: theme})[key].label == "Host"
    edits = {key: theme, "food": {"hidden": True}, "service": {"hidden": True}}
    assert verdicts("The food was delicious and amazing, but the hostess was rude.", theme=edits) == {(key, -1)}
    assert verdicts("We came with the host.", theme=edits) == {(key, 0)}
    assert verdicts("We came on a Tuesday.", theme=edits) == set()
    assert verdicts("We came on a lush Tuesday.", theme=edits, lexicon={"lush": 2}) == {(key, 1)}
    assert {theme for theme, _ in verdicts("我们周二去的", theme=edits)} == {key}


def test_an_ignored_or_corrected_word_undoes_a_point_but_never_an_incident(verdicts):
    assert verdicts("The staff were rude.", theme={"service": {"ignored": "staff were rude"}}) == set()
    assert verdicts("The staff were rude.", theme={"food": {"ignored": "rude"}}) == {("service", -1)}
    assert verdicts("The staff were rude.", lexicon={"staff were rude": 0}) == set()
    assert verdicts("The staff were rude.", lexicon={"rude": -2}) == {("service", -1)}
    ill = "We both got food poisoning"
    assert ("illness", -1) in verdicts(ill, theme={"illness": {"ignored": ill}}, lexicon={ill: 2})


def test_a_theme_stored_in_format_1_keeps_its_name_beside_a_new_shipped_one():
    stored = {"label": "Menu", "words": "menu", "subjects": "", "ignored": "", "yields_to": [], "hidden": False}
    themes = themes_with({"own_1": stored})
    assert (themes["own_1"].label, themes["menu"].label) == ("Menu", "Menu (built in)")


def test_an_edit_stores_only_what_changed():
    renamed = SHIPPED["wait"].model_copy(update={"label": "Speed"})
    assert theme_edit("wait", renamed, {}) == ("wait", {"label": "Speed"})


def test_with_every_theme_hidden_nothing_is_tagged(verdicts):
    assert verdicts("Great ribs", theme={key: {"hidden": True} for key in SHIPPED}) == set()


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

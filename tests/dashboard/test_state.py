"""What a tab shows is one value, which the URL holds. tests/browser/ has what only a browser can show."""

import ast
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dashboard
from dashboard import guard
from dashboard.state import State
from engine.errors import UserError
from engine.ingest.staging import Staged
from engine.insights.recommenders import comparison
from engine.insights.restaurants.venues import venue_choices
from engine.personality.pseudonyms import pseudonym
from engine.venue_groups import GROUP, OWN_GROUP

SOURCES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in Path(dashboard.__file__).parent.rglob("*.py")}
WORDED_FAULT = guard._fault


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def links(page, label=""):
    """The query of each link whose label holds these words."""
    return [parse_qs(link.proto.query_string) for link in page.get("page_link") if label in link.proto.label]


def said(page):
    return " ".join(each.value for each in (*page.info, *page.warning, *page.caption)).replace("\\", "")


@settings(max_examples=200, derandomize=True)
@given(st.dictionaries(st.sampled_from([*State.model_fields, "dish"]), st.lists(st.text() | st.just("2"), min_size=1)))
def test_any_url_gives_a_state_that_its_own_url_gives_again(query):
    state, _ = State.of(query)
    assert State.of(state.query()) == (state, [])


def test_another_page_keeps_the_analysis_and_the_filters_only():
    state, _ = State.of({"analysis": ["a"], "price": ["1", "2"], "tab": ["one"], "venue": ["v1"], "dish": ["pho"]})
    assert state.carried() == State(analysis="a", price=(1, 2))


def test_any_other_change_goes_back_to_the_first_page_of_a_list():
    state = State().changed(page_praise=2).changed(page_complaint=3)
    assert state.choices == {"page_praise": ("2",), "page_complaint": ("3",)}
    assert state.changed(venue="v1") == State(venue="v1")


def test_only_the_state_touches_the_url_and_only_the_controls_make_links():
    owners = {"query_params": {"state.py", "controls.py"}, "page_link": {"controls.py"}, "bind": (), "switch_page": ()}
    for path, tree in SOURCES.items():
        for node in ast.walk(tree):
            name = node.attr if isinstance(node, ast.Attribute) else node.arg if isinstance(node, ast.keyword) else ""
            assert name not in owners or path.name in owners[name], f"{path}:{node.lineno} uses {name}"


def test_every_callback_fragment_dialog_and_download_is_guarded():
    for path, tree in SOURCES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.keyword) and node.arg in ("on_click", "on_change", "on_select", "on_dismiss"):
                allowed = ("'", "action(", "st.login", "st.logout")
                assert ast.unparse(node.value).startswith(allowed), f"{path}:{node.lineno} needs guard.action"
        source = ast.unparse(tree)
        apart = source.count("st.fragment") + source.count("st.dialog")
        assert apart <= source.count("guarded(") + source.count("@guarded"), f"{path} needs guard.guarded"
        assert source.count("download_button(") <= source.count("permitted("), f"{path} needs guard.permitted"


def test_every_link_holds_the_analysis_and_the_filters(demo, show):
    found = links(show(demo, "overview", cuisine="Seafood", period="2y"))
    assert len(found) > 14
    for query in found:
        assert (query["analysis"], query["cuisine"], query["period"]) == ([demo.root.name], ["Seafood"], ["2y"])


def test_a_control_changes_the_url_and_keeps_the_rest(demo, show):
    page = show(demo, "reviews", cuisine="Seafood", page="2")
    labelled(page.selectbox, "Restaurant").set_value("v01").run()
    assert page.query_params == {"analysis": demo.root.name, "cuisine": "Seafood", "venue": "v01"}


@pytest.mark.parametrize(
    ("view", "query", "words"),
    [
        ("overview", {"analysis": "gone"}, "“gone” is not here"),
        ("overview", {"group": "gone"}, "no group “gone”"),
        ("overview", {"period": "lately"}, "no period “lately”"),
        ("overview", {"cuisine": "Martian"}, "No review is left"),
        ("venue", {"venue": "gone"}, "no review of a restaurant “gone”"),
        ("venue", {"venue": "v01", "cuisine": "French"}, "The filters leave no review of The Salt Loft"),
        ("topics", {"venue": "v01", "cuisine": "French"}, "The filters leave no review of The Salt Loft"),
        ("dishes", {"tab": "one", "dish": "gone"}, "“gone” is not among the dishes"),
        ("recommenders", {"tab": "guest", "lists": "live", "guest": "gone"}, "is called “gone”"),
    ],
)
def test_what_is_not_there_is_said_and_nothing_takes_its_place(demo, show, view, query, words):
    page = show(demo, view, **query)
    assert words in said(page)
    assert not page.subheader


@pytest.mark.parametrize(
    "query", [{"tab": "gone"}, {"price": "gone"}, {"span": "gone"}, {"tab": "moves", "around": "gone"}]
)
def test_a_choice_that_makes_no_sense_is_said_to_be_ignored(demo, show, query):
    page = show(demo, "changes", **query)
    assert "gone" in said(page) or "ignored: price" in said(page)
    assert page.subheader


def test_a_filter_that_excludes_the_default_restaurant_does_not_open_another(demo, show):
    page = show(demo, "venue")
    shown = page.title[0].value
    labelled(page.multiselect, "Cuisine").set_value(["French"]).run()
    assert f"The filters leave no review of {shown}" in said(page)


def test_a_guest_stays_the_same_in_both_kinds_of_list(demo, show, monkeypatch):
    monkeypatch.setitem(comparison.frequent_guests.__kwdefaults__, "limit", 3)
    name = pseudonym(comparison.tested_guests(demo)["user_id"].iloc[-1])
    page = show(demo, "recommenders", tab="guest", guest=name)
    labelled(page.segmented_control, "Lists").set_value("live").run()
    assert f"Where {name} has been" in [title.value for title in page.subheader]
    why = links(page, "Why?")[0]
    assert name in show(demo, "explanations", **why).subheader[0].value


def test_the_most_alike_links_open_other_restaurants(demo, show):
    page = show(demo, "personality", tab="one", venue="v01")
    others = [query["venue"][0] for query in links(page) if "venue" in query]
    assert others
    assert "v01" not in others
    assert show(demo, "venue", venue=others[0]).title[0].value.replace("\\", "") == venue_choices(demo)[others[0]]


def test_a_group_is_deleted_only_once_that_is_confirmed(demo_copy, show):
    for name in (OWN_GROUP, "Rivals"):
        demo_copy.edits.set(GROUP, name, ["v01"])
    page = show(demo_copy, "restaurants")
    page.session_state["groups"] = True
    page.run()
    page.session_state["groups"] = True
    page.main.selectbox[0].set_value("Rivals").run()
    assert not [button for button in page.button if "delete" in button.label.lower()]
    page.session_state["groups"] = page.session_state["confirm group Rivals"] = True
    page.run()
    page.session_state["groups"] = True
    labelled(page.button, "Yes, delete it").click().run()
    assert list(demo_copy.edits.get(GROUP)) == [OWN_GROUP]
    assert not [button for button in page.button if "delete" in button.label.lower()]


def test_removing_a_file_twice_does_no_harm():
    staged = Staged.create()
    staged.add("a.csv", b"stars\n5\n")
    staged.discard()
    staged.remove("a.csv")
    assert staged.paths == []


@pytest.mark.parametrize(("error", "words"), [(UserError("No room"), "No room"), (KeyError("None"), guard.FAULT)])
def test_an_error_in_a_callback_or_a_tab_becomes_a_sentence(demo, show, monkeypatch, error, words):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(guard, "_fault", WORDED_FAULT)
    monkeypatch.setattr("engine.analysis.job.start", fail)
    page = labelled(show(demo, "recommenders", tab="ablation").button, "Try every combination").click().run()
    assert ([toast.value for toast in page.toast], len(page.exception)) == ([words], 0)
    assert page.subheader

    monkeypatch.setattr("dashboard.views.topics.maps.related", fail)
    assert [shown.value for shown in show(demo, "topics", tab="related").error] == [words]


def test_a_widget_that_has_left_the_page_calls_nothing(monkeypatch):
    monkeypatch.setattr(guard.st, "session_state", {})
    monkeypatch.setattr(guard.session, "permit", lambda: SimpleNamespace(holds=lambda: True))
    calls = []
    with guard.whole_run():
        changed = guard.action(calls.append)
    changed("drawn")
    with pytest.raises(KeyboardInterrupt), guard.whole_run():
        raise KeyboardInterrupt  # like a rerun, it is no Exception
    changed("still there after a run that was cut short")
    with guard.whole_run():
        pass
    changed("gone")
    assert calls == ["drawn", "still there after a run that was cut short"]


def test_a_guest_without_tested_lists_gets_those_from_all_reviews(demo, show):
    untested = set(demo.table("reviews")["user_id"].dropna()) - set(demo.table("tested_lists")["user_id"])
    page = show(demo, "recommenders", tab="guest", guest=pseudonym(min(untested)))
    assert "Ranker" in [each.value for each in page.subheader]

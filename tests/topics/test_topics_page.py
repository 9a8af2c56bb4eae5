import re
from html import unescape

import pytest

import engine
from dashboard import session
from dashboard.charts.word_map import word_map_page
from dashboard.shell.access import READ_ONLY
from engine.topics.groups import topic_groups

TABS = (
    "All topics",
    "One topic",
    "By restaurant",
    "Related topics",
    "Word map",
    "Rename and merge",
    "Number of topics",
)


@pytest.fixture(autouse=True)
def rerun_at_once(monkeypatch):
    monkeypatch.setattr(session, "rerun_analysis", lambda **options: engine.update(session.current().root, **options))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def titles(app):
    return " | ".join(title.value for title in app.subheader)


@pytest.mark.parametrize(
    ("query", "finding"),
    [
        ({}, "The biggest low-rated topic is “Long waits”"),
        ({"tab": "One topic", "topic": "Long waits", "by": "Time"}, "Talk of it has grown"),
        (
            {"tab": "One topic", "topic": "The view", "by": "Restaurant", "words": "Most telling"},
            "Most talk of it: Quay",
        ),
        ({"tab": "One topic", "topic": "The view", "venue": "Quay"}, "Most talk of it: 5 ★"),
        ({"tab": "By restaurant"}, "Quay stands out for “The view”"),
    ],
)
def test_titles_state_the_finding(show, analysis, query, finding):
    assert finding in titles(show(analysis, "topics", **query))


def test_every_tab_copes_with_one_venue_and_no_stars_or_dates(show, analyse_topics, four_subjects):
    analysis = analyse_topics(four_subjects[["text"]].head(40))
    for tab in TABS:
        app = show(analysis, "topics", tab=tab)
        assert app.subheader or app.info, tab


def test_editing(show, analysis):
    app = show(analysis, "topics", tab="Rename and merge")
    next(box for box in app.text_input if box.value == "Noise").set_value("*Din* <b>").run()
    labelled(app.multiselect, "Topics to merge").set_value(["The view", "Friendly staff"]).run()
    labelled(app.button, "Merge").click().run()
    app.toggle[0].set_value(False).run()
    groups = topic_groups(analysis)
    assert {"*Din* <b>", "Long waits", "Friendly staff and the view"} == {group.name for group in groups}
    assert [group.in_recommender for group in groups] == [False, True, True]
    labelled(app.button, "Split").click().run()
    assert len(topic_groups(analysis)) == 4


def test_a_search_suggests_a_number_and_a_click_applies_it(show, analysis):
    app = show(analysis, "topics", tab="Number of topics")
    labelled(app.multiselect, "Numbers to try").set_value([2, 3, 40]).run()
    labelled(app.button, "Start the search").click().run()
    assert "3 topics suit these reviews best" in titles(app)
    search = analysis.folder_of("topic_search")
    labelled(app.button, "Use 3 topics").click().run()
    assert len(analysis.table("topics")) == 3
    assert analysis.folder_of("topic_search") == search


def test_the_settings_form_refits(show, analysis):
    app = show(analysis, "topics", tab="Number of topics")
    labelled(app.number_input, "Number of topics").set_value(2)
    labelled(app.button, "Find the topics again").click().run()
    assert len(analysis.table("topics")) == 2


def test_a_large_word_map_is_no_address_and_a_word_cannot_end_its_script():
    terms = '"</script><img src=x>"' + ', "taco"' * 300_000
    (inner,) = re.findall('sandbox="allow-scripts"[^>]* srcdoc="([^"<]*)"', word_map_page(f'{{"Term": [{terms}]}}'))
    page = unescape(inner)
    assert page.count('"taco"') == 300_000
    assert "<img src=x" not in page
    assert page.count("</script>") == 3


def test_a_manager_cannot_edit(show, analysis, monkeypatch):
    monkeypatch.setenv(READ_ONLY, "1")
    assert [tab.label for tab in show(analysis, "topics").tabs] == list(TABS[:5])

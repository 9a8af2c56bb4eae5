"""The inbox: incidents, unhappy reviews, what is new, and handled marks."""

import shutil

import pandas as pd
import pytest

import engine
from engine.analysis import additions, erasure
from engine.analysis.sharing.choices import Shown
from engine.analysis.sharing.viewing import ViewedAnalysis
from engine.analysis.stage_list import STAGES
from engine.clock import clock
from engine.insights.findings import findings
from engine.insights.inbox import lists
from engine.insights.inbox.lists import Tray
from engine.insights.problems.shares import counts
from engine.insights.reviews.search import Search, count_found
from engine.insights.scope import ALL
from engine.insights.sentiment.points import point_summary
from engine.sentiment.incidents import INCIDENTS, SURE_WITH_LOW_STARS

SETTINGS = engine.Settings(
    skip=tuple(STAGES.keys() - {"screening", "tokens", "reader", "search", "themes", "sentiment"})
)
COLUMNS = ["review_id", "reviewer", "date", "rating", "title", "text", "reply"]
REVIEWS = [
    ("r0", "Ann", "2026-03-01", 5, "We both got food poisoning", "The view was lovely.", None),
    ("r1", "Bob", "2026-03-02", 1, None, "There was a hair in my food.", "We are sorry."),
    ("r2", "Cat", "2026-03-03", 1, None, "The waiter was very rude.", None),
    ("r3", "Dan", "2026-03-04", 2, None, "The soup was cold.", "We are sorry."),
    ("r4", "Eve", "2026-03-05", None, None, "Horrible, disgusting food. Awful service. Never again.", None),
    ("r5", "Fay", "2026-03-06", None, None, "Delicious food.", None),
    ("r6", "Gus", "2026-03-07", 1, None, None, None),
    ("r7", "Hal", "2026-03-07", 5, None, "Wonderful.", None),
]


def export(folder, reviews):
    pd.DataFrame(reviews, columns=COLUMNS).to_csv(folder / "reviews.csv", index=False)
    return engine.read_reviews([folder / "reviews.csv"])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inbox")
    return engine.analyze(export(folder, REVIEWS), folder / "out", settings=SETTINGS)


@pytest.fixture
def analysis(read, tmp_path):
    return engine.open_analysis(shutil.copytree(read.root, tmp_path / "copy"))


def rows(listed):
    return listed["row"].tolist()


def test_incidents_are_listed_by_severity_whatever_the_stars_replies_and_hidden_themes(analysis):
    analysis.edits.set("theme", "illness", {"hidden": True})
    engine.update(analysis.root)
    assert "illness" not in set(analysis.table("theme_mentions")["theme"])
    found = lists.incidents(analysis, Tray(status="open"))
    assert found[["row", "point", "sure"]].to_numpy().tolist() == [[0, "illness", True], [1, "foreign_object", True]]
    assert lists.incident_quotes(analysis, found)["field"].tolist() == ["headline", "text"]


def test_a_doubtful_incident_comes_last_and_leads_no_overview(demo):
    found = demo.incidents()
    assert found["sure"].is_monotonic_decreasing
    assert not found["sure"][found["confidence"] < SURE_WITH_LOW_STARS].any()
    assert set(findings(demo, 1)[0].quotes["row"]) <= set(found["row"][found["sure"]])


def test_a_doubtful_incident_is_counted_nowhere(demo):
    listed = demo.incidents()
    assert not listed["sure"].all()
    sure = lists.incident_quotes(demo, listed[listed["sure"]])
    expected = sure.groupby("point")["row"].nunique().reindex(INCIDENTS, fill_value=0).tolist()
    assert counts(demo, ALL).reindex(INCIDENTS, fill_value=0).tolist() == expected
    assert point_summary(demo, ALL).set_index("point")["reviews"].reindex(INCIDENTS, fill_value=0).tolist() == expected
    assert [count_found(demo, Search(point=point))[0] for point in INCIDENTS] == expected
    mentions = demo.table("theme_mentions")
    assert not set(mentions["row"][mentions["point"].isin(INCIDENTS)]) & set(listed["row"][~listed["sure"]])


def test_unhappy_reviews_need_neither_stars_nor_words_and_a_reply_handles_them(read):
    assert rows(read.unhappy_reviews()) == [6, 4, 3, 2]
    assert rows(lists.unhappy(read, Tray(status="handled"))) == [3]
    assert rows(lists.unhappy(read, Tray(ALL.during(clock(read).last(days=3))))) == [6, 4]
    marks = lists.unhappy_quotes(read, read.unhappy_reviews())
    assert rows(marks.drop_duplicates("row")) == [6, 4, 3, 2]
    assert marks["point"].tolist()[-2:] == ["food_cold", "rude"]


def test_marking_can_be_repeated_and_undone_and_moves_the_overview_on(analysis):
    assert "falling ill" in findings(analysis, 1)[0].headline
    analysis.mark_handled(0, " Rang them ")
    analysis.mark_handled(0)
    assert analysis.incidents()[["handled", "note"]].iloc[0].tolist() == [True, "Rang them"]
    assert "foreign object" in findings(analysis, 1)[0].headline
    for _ in range(2):
        analysis.reopen(0)
    assert not analysis.incidents()["handled"].any()
    for row, note, words in ((99, "", "no review"), (0, "x" * 1001, "1,000 characters")):
        with pytest.raises(engine.UserError, match=words):
            analysis.mark_handled(row, note)


def test_late_edited_and_stray_reviews_are_new_but_a_reply_is_not(analysis, tmp_path):
    assert analysis.unhappy_reviews(new=True).empty
    for row in (2, 6):
        analysis.mark_handled(row, "Rang them")
    later = [
        ("r2", "Cat", "2026-03-03", 1, None, "The waiter was very rude. And nobody has called me back.", None),
        ("r6", "Gus", "2026-03-07", 1, None, None, "We are sorry."),
        ("r8", "Ida", "2026-01-01", 1, None, None, None),
        ("r9", "Jon", "2026-09-01", 2, None, None, None),
    ]
    additions.add(export(tmp_path, later), analysis.root)
    assert str(clock(analysis).today) == "2026-03-07"
    new = analysis.unhappy_reviews(new=True)
    assert new[["row", "edited", "handled"]].to_numpy().tolist() == [
        [9, False, False],
        [2, True, False],
        [8, False, False],
    ]
    assert rows(lists.unhappy(analysis, Tray(ALL.during(clock(analysis).last(days=1))))) == [9, 6]
    analysis.mark_handled(2)
    assert analysis.unhappy_reviews().set_index("row").loc[2, ["handled", "note"]].tolist() == [True, "Rang them"]


def test_notes_reach_no_viewer_unless_shared_and_go_with_an_erased_guest(analysis):
    analysis.mark_handled(0, "Rang Ann")
    analysis.record_action(analysis.table("venues")["venue_id"][0], "rude", "2026-03-04", "Spoke to Sam")
    for shared, notes in ((False, [[], ""]), (True, [["Rang Ann"], "Spoke to Sam"])):
        viewed = ViewedAnalysis(analysis.root, shown=Shown(notes=shared))
        assert viewed.incidents()["handled"][0]
        assert [viewed.incidents()["note"].dropna().tolist(), viewed.actions[0].note] == notes
        with pytest.raises(engine.UserError):
            viewed.mark_handled(1)
    erasure.erase_reviewer(analysis.root, "Ann")
    assert b"Rang Ann" not in (analysis.root / "edits.sqlite").read_bytes()


def test_the_page_marks_a_review_and_reopens_it(analysis, show):
    def titles(page):
        return [each.value for each in page.subheader]

    page = show(analysis, "changes")
    assert titles(page) == ["2 incidents", "3 unhappy reviews"]
    page.session_state["handle 0"] = True
    page.run().text_area(key="handle 0 note").set_value("Rang *them*")
    page.session_state["handle 0"] = True
    next(each for each in page.button if each.label == "Mark as handled").click().run()
    assert titles(page)[0] == "1 incident"
    analysis.mark_handled(1)
    page = show(analysis, "changes", status="handled")
    assert any(r"Rang \*them\*" in each.value for each in page.caption)
    page.button(key="reopen 1").click().run()
    assert rows(lists.incidents(analysis, Tray(status="handled"))) == [0]

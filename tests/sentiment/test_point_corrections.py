"""Points on real analyses: how they are counted, and the analyst's corrections."""

import shutil

import pandas as pd
import pytest

import engine
from dashboard import session
from dashboard.wording.quote_markup import each_quote
from engine.analysis.stage_list import STAGES
from engine.insights.reviews import search
from engine.insights.reviews.languages import weak_shares
from engine.insights.scope import ALL
from engine.insights.sentiment.points import point_quotes, point_summary
from engine.insights.sentiment.themes import theme_summary
from engine.sentiment.point_corrections import KIND, corrected_points, new_correction

SETTINGS = engine.Settings(skip=tuple(STAGES.keys() - {"screening", "tokens", "reader", "themes", "sentiment"}))
REVIEWS = [
    (4, None, "The soup was delicious. The pizza was amazing. The steak was cold."),
    (1, None, "The waiter was very rude. The manager was rude too."),
    (2, "Very rude staff <3", "We came on a Tuesday."),
    (5, "We both got food poisoning", "The view was lovely."),
    (1, None, "There was a hair in my food."),
    (5, "Absolutely wonderful", None),
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("points")
    pd.DataFrame(REVIEWS, columns=["rating", "title", "text"]).to_csv(folder / "r.csv", index=False)
    return engine.analyze(engine.read_reviews([folder / "r.csv"]), folder / "out", settings=SETTINGS)


@pytest.fixture
def analysis(read, tmp_path):
    return engine.open_analysis(shutil.copytree(read.root, tmp_path / "copy"))


def reviews_with(analysis, point):
    return sorted(point_quotes(analysis, ALL, point)["row"])


def correct(analysis, row, point, instead=None):
    correction = new_correction(analysis, row, point, instead)
    analysis.edits.set(KIND, correction.key, correction._asdict())
    engine.update(analysis.root)
    return correction


def test_praise_does_not_cancel_a_complaint(read):
    assert theme_summary(read).set_index("theme").loc["food", "praised"] == 1
    for tone in (-1, 1):
        assert 0 in set(search.find(read, search.Search(theme="food", tone=tone))["row"])
    assert point_summary(read, ALL).set_index("point").loc["rude", ["reviews", "rating"]].tolist() == [2, 1.5]


def test_a_weakly_read_language_is_named(read, monkeypatch):
    assert weak_shares(read) == {}
    monkeypatch.setattr("engine.reader.quality.WEAK_BELOW", 1)
    assert next(iter(weak_shares(read))) == "en"


def test_a_headline_is_scored_and_its_point_marked(read):
    assert read.table("review_sentiment").set_index("row").loc[5, "score"] > 1
    marks = point_quotes(read, ALL, "rude").query("row == 2")
    html = each_quote(search.quoted(read, [2]), marks, 200)[2]
    assert "Very rude staff &lt;3</mark></b>\nWe came on a Tuesday.</p>" in html
    assert "Rude staff</footer>" in html


def test_corrections_follow_one_another_and_can_be_undone(analysis):
    batches = analysis.batches_of("reader")
    first = correct(analysis, 1, "rude", "noisy")
    assert (reviews_with(analysis, "rude"), reviews_with(analysis, "noisy")) == ([2], [1])
    assert theme_summary(analysis).set_index("theme").loc["atmosphere", "faulted"] == 1
    second = correct(analysis, 1, "noisy")
    engine.update(analysis.root, refit=True)
    assert (reviews_with(analysis, "rude"), reviews_with(analysis, "noisy")) == ([2], [])
    for correction in (first, second):
        analysis.edits.remove(KIND, correction.key)
    engine.update(analysis.root)
    assert (reviews_with(analysis, "rude"), analysis.batches_of("reader")) == ([1, 2], batches)
    with pytest.raises(engine.UserError, match="no longer counted"):
        new_correction(analysis, 0, "rude", None)


def test_a_correction_outlasts_other_weights_but_not_the_words_it_was_made_on(analysis):
    correction = new_correction(analysis, 1, "rude", "noisy")
    found = analysis.query("FROM read_points WHERE row = 1 AND point = 'rude' ORDER BY start")

    def points(correction, found):
        analysis.edits.set(KIND, correction.key, correction._asdict())
        return sorted(line["point"] for line in corrected_points(analysis, found))

    assert points(correction, found[:0]) == ["noisy", "noisy"]
    one_quote = correction._replace(quotes=correction.quotes[:1])
    assert points(one_quote, found) == ["noisy"]
    assert points(one_quote._replace(wording=0), found) == ["noisy", "rude"]  # as if the guest had added a sentence
    assert points(correction._replace(wording=0, quotes=[["text", "Gone"]]), found) == ["rude", "rude"]


def test_a_point_is_corrected_on_its_quote_and_undone_in_the_list(analysis, show, monkeypatch):
    monkeypatch.setattr(session, "rerun_analysis", lambda: engine.update(analysis.root))
    page = show(analysis, "sentiment", theme="service", complaint_point="rude")
    page.session_state["correct complaint 2"] = True
    page.run().button(key="correct complaint 2 rude").click().run()
    assert reviews_with(analysis, "rude") == [1]
    show(analysis, "sentiment", tab="edit").button(key="undo listed 2:rude").click().run()
    assert reviews_with(analysis, "rude") == [1, 2]


def test_a_viewer_is_offered_no_correction(read, show, monkeypatch):
    assert "Wrong?" in [box.proto.popover.label for box in show(read, "sentiment", theme="service").get("popover")]
    monkeypatch.setattr(session, "can_edit", lambda: False)
    labels = [box.proto.popover.label for box in show(read, "sentiment", theme="service").get("popover")]
    assert "Wrong?" not in labels

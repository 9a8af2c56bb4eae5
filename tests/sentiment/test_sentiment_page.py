import pandas as pd
import pytest

import engine
from dashboard import session
from engine.analysis.stage_list import STAGES
from engine.insights.scope import Scope
from engine.insights.sentiment import lexicon, themes

LATER_STAGES = tuple(name for name in STAGES if name not in ("screening", "tokens", "reader", "themes", "sentiment"))
TABS = ({"tab": "themes"}, {"tab": "edit"}, *({"tab": "score", "method": each} for each in ("try", "words", "stars")))
KINDS = (  # venue, stars, how many, text
    ("Good", 5, 30, "Delicious ribs. Friendly waiter. Zingy."),
    ("Bad", 1, 25, "Terrible service. Rude waiter. Claggy. Great ribs."),
    ("Bad", 2, 15, "Claggy parking."),
)


@pytest.fixture
def analysis(analyse):
    rows = [(venue, stars, f"{text} Visit {n}.") for venue, stars, many, text in KINDS for n in range(many)]
    return analyse(pd.DataFrame(rows, columns=["restaurant", "rating", "text"]), skip=LATER_STAGES)


@pytest.fixture
def rerun_at_once(monkeypatch):
    monkeypatch.setattr(session, "rerun_analysis", lambda **options: engine.update(session.current().root, **options))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_a_review_counts_once_per_theme(analysis):
    summary = themes.theme_summary(analysis).set_index("theme")
    assert summary.loc["service", ["reviews", "praised", "faulted", "rating_faulted"]].tolist() == [55, 30, 25, 1]
    assert summary.loc["food", "positive_share"] == 1
    best, worst = themes.theme_by_venue(analysis, "service")["venue_id"]
    assert (best, worst) == ("Good", "Bad")
    assert themes.theme_summary(analysis, Scope.of(worst)).set_index("theme").loc["service", "negative_share"] == 1

    quoted = themes.theme_quotes(analysis, "service", tone="complaint", limit=99)
    clauses = quoted.merge(analysis.table("reviews"), on="row")
    assert quoted["row"].is_unique
    assert len(quoted) == 25
    assert {row.text[row.start : row.stop] for row in clauses.itertuples()} <= {"Terrible service", "Rude waiter"}


def test_learned_words_are_judged_against_the_stars(analysis):
    agreement = lexicon.agreement_with_stars(analysis)
    assert (agreement.base, agreement.extended, agreement.verdict) == ((1 + 25 / 40) / 2, 1, "better")
    assert len(lexicon.word_quotes(analysis, "claggy", limit=99)) == 40
    assert lexicon.word_quotes(analysis, "clag").empty


def test_correcting_a_word_on_the_page_changes_the_scores(analysis, show, rerun_at_once):
    page = show(analysis, "sentiment", tab="score", method="Learned words")
    assert labelled(page.button, "Save the correction").click().run().error
    labelled(page.text_input, "Word or phrase").set_value("Claggy")
    labelled(page.selectbox, "Counts as").set_value(2.0)
    labelled(page.button, "Save the correction").click().run()
    corrected = analysis.table("review_sentiment").iloc[-1]
    assert corrected["lexicon_score"] == 2
    labelled(page.button, "Undo").click().run()
    assert analysis.table("review_sentiment")["score"].iloc[-1] < corrected["score"] - 2


def test_adding_and_deleting_a_theme_on_the_page(analysis, show, rerun_at_once):
    page = show(analysis, "sentiment", tab="edit")
    labelled(page.selectbox, "Theme").set_value("+").run()
    labelled(page.text_input, "Name").set_value("Parking")
    labelled(page.text_area, "Question").set_value("parking")
    labelled(page.button, "Save the theme").click().run()
    assert "Found in 15 reviews" in [title.value for title in page.subheader]
    page.session_state["confirm own_1"] = True
    page.run().session_state["confirm own_1"] = True
    labelled(page.button, "Yes, discard it").click().run()
    assert "Parking" not in themes.theme_summary(analysis)["label"].tolist()


def test_the_page_opens_on_its_answer(analysis, show):
    titles = [title.value for title in show(analysis, "sentiment").subheader]
    assert titles[0].startswith("Food quality draws the most praise")
    assert titles[1].endswith("is the commonest complaint")


@pytest.mark.parametrize("text", ["😍", "Rude staff", "不好吃"])
def test_every_tab_copes_with_one_review_without_stars(analyse, show, text):
    analysis = analyse(pd.DataFrame({"review text": [text]}), skip=LATER_STAGES)
    assert analysis.stages["sentiment"] == "done"
    for tab in TABS:
        page = show(analysis, "sentiment", **tab)
        assert page.subheader or page.info

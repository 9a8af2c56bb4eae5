import pandas as pd
import pytest

import engine
from engine.analysis import api, job
from engine.analysis.stage_list import STAGES
from engine.ingest.screening.settings import PAPER_PRESET, ScreeningSettings
from engine.insights.reviews import screening
from sample_data import city, stories

OTHER_STAGES = tuple(name for name in STAGES if name != "screening")
COPIER, PARTISAN = stories.FAKE_REVIEWERS


@pytest.fixture(scope="module")
def town():
    return city.generate(scale=0.2)


@pytest.fixture
def screen(analyse, town):
    return lambda reviews=town[0], **settings: analyse(reviews, town[1], skip=OTHER_STAGES, **settings)


@pytest.fixture
def run_at_once(monkeypatch):
    """Pages start their reruns in this process, so that a test can look at the result."""
    monkeypatch.setattr(job, "start", api.update)


def left_out(analysis):
    found = analysis.query("SELECT DISTINCT user_id, reason FROM left_out JOIN reviews USING (row)")
    return dict(found.to_numpy())


def usable(analysis, user):
    sql = "SELECT bool_or(trains), bool_or(fits) FROM splits JOIN reviews USING (row) WHERE user_id = $user"
    return tuple(analysis.query(sql, user=user).iloc[0])


def test_fakes_are_left_out_of_everything_but_the_stored_reviews(screen, town):
    analysis = screen()
    assert left_out(analysis) == {COPIER: "repeated_text", PARTISAN: "partisan"}
    assert usable(analysis, COPIER) == (False, False)
    assert len(analysis.table("reviews")) == len(town[0])
    splits = analysis.table("splits")
    assert (splits["split"] == "test").mean() == pytest.approx(0.2, abs=0.002)
    assert not splits.loc[splits["split"] == "test", ["trains", "fits"]].any(axis=None)


def test_decisions_overrule_the_rules_but_refit_no_text_model(screen):
    analysis = screen()
    fits = analysis.table("splits")["fits"]
    analysis.edits.set("restored", COPIER, True)
    analysis.edits.set("restored", "u0010", False)
    analysis = api.update(analysis.root)
    assert left_out(analysis) == {PARTISAN: "partisan", "u0010": "analyst"}
    assert (screening.totals(analysis).suspects, screening.totals(analysis).by_analyst) == (1, 1)
    assert usable(analysis, COPIER) == (True, False)
    assert not usable(analysis, "u0010")[0]
    assert analysis.table("splits")["fits"].equals(fits)


def test_held_out_reviews_have_no_say_in_what_models_learn_from(screen, town):
    reviews = town[0].assign(part=["test" if row % 4 == 0 else "train" for row in range(len(town[0]))])
    forged = reviews.copy()
    forged.loc[forged["part"] == "test", ["text", "rating"]] = reviews["text"][reviews["user_id"] == COPIER].iloc[0], 5
    honest, changed = screen(reviews, split_column="part"), screen(forged, split_column="part", folder="forged")
    assert len(left_out(changed)) > 10
    pd.testing.assert_frame_equal(honest.table("splits"), changed.table("splits"))


def test_added_reviews_can_expose_a_fake_without_changing_what_text_models_learned_from(screen, town, tmp_path):
    reviews = town[0]
    later = reviews.index.isin(reviews.index[reviews["user_id"] == COPIER][1:])
    analysis = screen(reviews[~later])
    before = analysis.table("splits")
    assert COPIER not in left_out(analysis)
    reviews[later].to_csv(tmp_path / "later.csv", index=False)
    analysis = api.add_reviews(
        engine.read_reviews([tmp_path / "later.csv"], venues=tmp_path / "venues.csv"), analysis.root
    )
    after = analysis.table("splits")
    assert COPIER in left_out(analysis)
    assert after[["split", "fits"]].head(len(before)).equals(before[["split", "fits"]])
    assert not after["fits"][len(before) :].any()


def test_the_papers_minimums(screen, town):
    reviews, analysis = town[0], screen(screening=PAPER_PRESET)
    by_user, by_venue = (reviews.groupby(column)[column].transform("size") for column in ("user_id", "venue_id"))
    enough = (by_user >= 6) & (by_venue >= 50)
    expected = reviews["review_id"][enough & ~reviews["user_id"].isin(stories.FAKE_REVIEWERS)]
    assert 0 < len(expected) < len(reviews) / 2
    assert set(analysis.table("kept")["review_id"]) == set(expected)
    assert screening.left_by_minimums(analysis, PAPER_PRESET)[0] == enough.sum()


def test_minimums_that_leave_nothing_can_be_undone_from_the_page(screen, show):
    analysis = screen(screening=ScreeningSettings(min_reviews_per_venue=10_000))
    assert analysis.table("kept").empty
    assert any("minimums below leave out" in note.value for note in show(analysis, "data", tab="Screening").caption)


def test_clear_cases_can_be_only_flagged(screen):
    analysis = screen(screening=ScreeningSettings(leave_out_clear=False))
    assert not left_out(analysis)
    assert analysis.table("screening")["case"].nunique() == 2


@pytest.mark.parametrize("missing", [["user_id", "user_name"], ["rating"], ["date"], ["text", "reply"]])
def test_a_file_that_lacks_a_column_is_screened_as_far_as_it_goes(screen, town, show, missing):
    analysis = screen(town[0].drop(columns=missing).filter(regex="^(?!rating_)"))
    caught = {"user_id": set(), "rating": {COPIER}, "date": {COPIER, PARTISAN}, "text": {PARTISAN}}
    assert set(left_out(analysis)) == caught[missing[0]]
    show(analysis, "data", tab="Screening")


def test_one_review(screen, town, show):
    analysis = screen(town[0].head(1))
    assert analysis.table("splits")[["trains", "fits"]].all(axis=None)
    assert "No sign of fakes" in show(analysis, "data", tab="Screening").subheader[0].value


@pytest.mark.usefixtures("run_at_once")
def test_one_click_restores_and_another_leaves_out(screen, show):
    analysis = screen()
    page = show(analysis, "data", tab="Screening")
    assert page.subheader[0].value.startswith("2 of")
    page.session_state["evidence 1"] = True
    assert page.run().dataframe[0].value["date"].iloc[0] == "4 Oct 2025"
    page.button(key="decide 1").click().run()
    assert list(left_out(analysis)) == [COPIER]
    assert page.button(key="decide 1").label == "Leave out"
    page.button(key="decide 1").click().run()
    assert set(left_out(analysis)) == {COPIER, PARTISAN}


def test_every_kind_of_case_is_described_with_names_as_text(screen, town, show):
    story = "We came for the quiz and stayed for the pies, which the landlord bakes at dawn in an oven older than he is"
    extra = [{"user_id": user, "venue_id": "v07", "rating": 5, "text": story, "date": "2025-03-01"} for user in "xyz"]
    extra += [{"user_id": f"new{i}", "venue_id": "v01", "rating": 1, "date": "2025-06-05"} for i in range(9)]
    reviews = pd.concat([town[0], pd.DataFrame(extra).astype({"date": "datetime64[s]"})])
    reviews.loc[reviews["user_id"] == COPIER, "user_name"] = "**$5** [x](y)"
    page = show(screen(reviews), "data", tab="Screening")
    text = " ".join(element.value for element in page.markdown)
    for words in (
        "3 accounts posted",
        "got 9 1-star ratings",
        "keeps praising Big Sal",
        r"\*\*\$5\*\* \[x\]\(y\) pasted",
    ):
        assert words in text


@pytest.mark.usefixtures("run_at_once")
def test_the_preset_is_applied_from_the_page(screen, show):
    analysis = screen()
    page = show(analysis, "data", tab="Screening")
    page.session_state["screening settings"] = True
    page.session_state["screening preset"] = "6 and 50, as in Personality Proxies"
    page.run()
    page.session_state["screening settings"] = True
    next(button for button in page.button if button.label.startswith("Apply")).click().run()
    assert analysis.settings.screening == PAPER_PRESET
    assert screening.totals(analysis).below_minimums > 0

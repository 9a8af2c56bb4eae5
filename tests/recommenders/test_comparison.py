"""Splits, the longer tests, the `compare` command and the Recommenders page."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import engine
from dashboard.cli import app
from dashboard.wording.verdicts import stars_sentence, text_sentence
from engine.errors import UserError
from engine.ingest.splits import latest_held_out
from engine.insights.recommenders import comparison as insights
from engine.insights.recommenders.comparison import Verdict, standings
from sample_data import city

TABS = ("Which is best", "One guest", "Make a list", "Trade-offs", "What helps", "All scores", "Longer tests")
QUICK = {"models": ("bias", "ease", "hybrid"), "hybrid": {"trees": 5, "folds": 2}, "ncf": {"epochs": 2}}


@pytest.fixture(scope="module")
def reviews():
    rng = np.random.default_rng(0)
    days = pd.to_timedelta(rng.permutation(200), "D")
    return pd.DataFrame(
        {
            "user_id": rng.integers(70, size=200),
            "venue_id": np.arange(200) % 5,
            "rating": 4.0,
            "date": pd.Timestamp("2024") + days,
        }
    )


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """A small city without text stages, after `aftertaste compare` with every longer test; and what it printed."""
    folder = tmp_path_factory.mktemp("compared")
    reviews, venues = city.write(folder, scale=0.1)
    settings = engine.Settings(skip=("tokens", "personas"), recommenders=QUICK)
    analysis = engine.analyze(engine.read_reviews([reviews], venues=venues), folder / "analysis", settings=settings)
    options = ["--split", "last_visit", "--tune", "2", "--grid", "--seeds", "2", "--ablation"]
    result = CliRunner().invoke(app, ["compare", str(analysis.root), *options], catch_exceptions=False)
    return analysis, result.stdout


def test_the_split_by_time_holds_out_the_latest(reviews):
    held_out = latest_held_out(reviews, test_share=0.2, seed=0)
    assert held_out.sum() == 40
    assert reviews["date"][held_out].min() > reviews["date"][~held_out].max()


def test_the_split_by_last_visit_leaves_every_guest_a_history(reviews):
    held_out = latest_held_out(reviews, test_share=None, seed=0)
    dates = reviews.groupby("user_id")["date"]
    assert held_out.equals((reviews["date"] == dates.transform("max")) & (dates.transform("size") > 1))


def test_those_splits_need_dates(reviews):
    with pytest.raises(UserError, match="needs dated reviews"):
        latest_held_out(reviews.assign(date=pd.NaT), test_share=0.2, seed=0)


def test_compare_runs_the_longer_tests_and_prints_them(compared):
    analysis, printed = compared
    assert {analysis.stages[stage] for stage in ("tuning", "evaluation", "ablation", "repeats")} == {"done"}
    assert analysis.query("SELECT user_id FROM reviews JOIN splits USING (row) WHERE split = 'test'")[
        "user_id"
    ].is_unique
    assert len(analysis.table("ablation_combinations")) == 4  # embeddings and direct information, in or out
    assert set(analysis.table("after_the_visit")["own"]) == {"sub_ratings"}
    assert all(title in printed for title in ("Forecast stars", "step by step", "After the visit", "Tuning", "seeds"))


def test_the_first_seed_repeats_the_leaderboard_with_the_tuned_settings(compared):
    analysis, _ = compared
    first = analysis.table("seed_scores").query("seed == 0").set_index("model")["value"]
    assert first["hybrid"] == pytest.approx(standings(analysis, "stars").set_index("model")["value"]["hybrid"])
    assert first["ease"] == pytest.approx(standings(analysis, "lists").set_index("model")["value"]["ease"])


def test_the_leaderboard_agrees_with_scoring_the_public_calls_from_outside(analyse):
    reviews, venues = city.generate(scale=0.1)
    reviews["split"] = np.where(np.random.default_rng(0).random(len(reviews)) < 0.2, "test", "train")
    options = {"skip": ("tokens", "personas"), "recommenders": QUICK, "screening": {"leave_out_clear": False}}
    whole = analyse(reviews, venues, folder="whole", split_column="split", **options)
    trained = analyse(reviews.query("split == 'train'"), venues, folder="trained", **options)
    test = whole.table("reviews").query("split == 'test'")

    rmse = np.sqrt(np.mean((trained.predict(test) - test["rating"]) ** 2))
    assert standings(whole, "stars").set_index("model")["value"]["hybrid"] == pytest.approx(rmse, rel=1e-4)
    known = trained.table("reviews")[["user_id", "venue_id"]]
    liked = test[(test["rating"] >= 4) & test["user_id"].isin(known["user_id"])][["user_id", "venue_id"]]
    liked = liked.merge(known, how="left_anti").drop_duplicates()
    hits = trained.recommend(liked["user_id"], model="ease").merge(liked)
    precision = len(hits) / (10 * liked["user_id"].nunique())
    assert standings(whole, "lists").set_index("model")["precision@10"]["ease"] == pytest.approx(precision)


def test_a_hit_is_a_hidden_visit_that_the_guest_liked(demo):
    hits = demo.query("SELECT user_id, venue_id FROM tested_lists WHERE hit AND model = 'ranker'")
    hidden = demo.query(
        "SELECT user_id, venue_id FROM kept JOIN splits USING (row) WHERE split = 'test' AND rating >= 4"
    )
    assert len(hits) and hits.merge(hidden, how="left_anti").empty
    assert insights.tested_list(demo, hits["user_id"][0], "ranker")["rank"].tolist() == list(range(1, 11))


def test_the_sentences_admit_it_when_nothing_helps():
    assert "No model" in stars_sentence(Verdict("svd", ("average",), False, 1.0, 1.01, 50))
    found = text_sentence({"tie": ["personality", "dishes", "themes"], "better": ["topics"]})
    assert found.endswith("Topics helped; personality, dishes and themes made no clear difference")


@pytest.mark.parametrize("tab", TABS)
def test_each_tab_shows_the_demo_under_its_verdict(demo, show, tab):
    page = show(demo, "recommenders", tab=tab)
    assert not page.error and not page.info
    assert "makes the best lists" in page.main.markdown[0].value


@pytest.mark.parametrize("tab", TABS)
def test_each_tab_shows_the_longer_tests(compared, show, tab):
    assert not show(compared[0], "recommenders", tab=tab).error


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"tab": "One guest", "lists": "From all reviews", "guest": "A newcomer"}, "popular venues fill the list"),
        ({"tab": "Make a list", "for": "A group"}, "on average, at least"),
        ({"tab": "Make a list", "for": "Like a restaurant"}, "% alike"),
    ],
)
def test_the_page_makes_other_kinds_of_list(demo, show, query, words):
    page = show(demo, "recommenders", **query)
    assert any(words in element.value for element in (*page.markdown, *page.caption))


def test_no_reviewer_id_or_name_is_shown(demo, show):
    page = show(demo, "recommenders", tab="One guest")
    shown = {*page.selectbox(key="control guest 0").options}
    assert len(shown) > 100
    assert not shown & set(demo.table("reviews")[["user_id", "user_name"]].to_numpy().ravel())

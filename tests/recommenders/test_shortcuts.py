"""What a thin or a large file is spared: models that cannot tell anything, and a comparison on every review."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine.analysis.filters import Filter
from engine.evaluation import sample
from engine.insights.recommenders import comparison as insights
from engine.recommenders.plan import SERVING, Shape

NO_TEXT = {"skip": ("tokens", "personas", "explain")}


def passers_by(n_reviews=400):
    """A tenth of the guests come twice."""
    rng = np.random.default_rng(0)
    venues = rng.integers(12, size=n_reviews)
    return pd.DataFrame(
        {
            "user_id": [f"u{number % (n_reviews * 9 // 10)}" for number in range(n_reviews)],
            "venue_id": [f"v{number}" for number in venues],
            "rating": np.clip(np.round(2 + venues / 4 + rng.normal(0, 0.7, n_reviews)), 1, 5),
        }
    )


@pytest.fixture(scope="module")
def thin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("thin")
    passers_by().to_csv(folder / "reviews.csv", index=False)
    dataset = engine.read_reviews([folder / "reviews.csv"])
    return engine.analyze(dataset, folder / "analysis", settings=engine.Settings(**NO_TEXT))


@pytest.mark.parametrize(
    ("file", "thin"),
    [
        (Shape(16_000, 15_000, 750, 9), True),
        (Shape(10_000, 3_000, 1_200, 260), False),
        (Shape(10**6, 8 * 10**5, 10**5, 9_000), False),
    ],
)
def test_a_file_is_thin_if_few_guests_return_in_share_and_in_number(file, thin):
    assert file.thin == thin


def test_where_guests_rarely_return_only_the_serving_models_are_fitted_and_the_page_says_so(thin, show):
    assert insights.fitted_models(thin) == insights.compared_models(thin) == list(SERVING)
    page = show(thin, "recommenders")
    assert any("of the guests reviewed only one restaurant" in caption.value for caption in page.caption)
    assert "Compare every model" in [button.label for button in page.button]


def test_a_model_that_was_put_off_answers_as_if_it_had_been_fitted_whatever_the_filter(thin, analyse):
    fitted = analyse(passers_by(), skip=(*NO_TEXT["skip"], "evaluation"), recommenders={"models": ("nmf", "item_knn")})
    assert insights.fitted_models(fitted) == ["popular", "nmf", "item_knn"]
    filtered, pairs = engine.open_analysis(thin.root, Filter(venue_ids=("v1",))), thin.table("reviews")[:50]
    assert filtered.predict(pairs, "nmf") == pytest.approx(fitted.predict(pairs, "nmf"))
    pd.testing.assert_frame_equal(*(each.recommend(pairs["user_id"], model="item_knn") for each in (filtered, fitted)))


def test_the_sample_is_one_part_of_the_market_with_whole_histories(monkeypatch):
    monkeypatch.setattr(sample, "FEWEST_VENUES", 20)
    rng, users = np.random.default_rng(0), np.arange(4_000).repeat(4)
    venues = 4 * rng.integers(20, size=len(users)) + users % 4  # four towns of 20 venues
    chosen = sample.draw_sample(users, venues, 2_000, seed=0)
    assert chosen.sum() == pytest.approx(2_000, rel=0.1)
    assert len(set(venues[chosen] % 4)) == 1
    assert set(np.bincount(users[chosen])) == {0, 4}


def test_a_large_file_is_compared_on_a_sample_and_served_from_all(analyse, monkeypatch):
    monkeypatch.setattr("engine.analysis.stages.trials.LARGE", 200)
    monkeypatch.setattr(sample, "FEWEST_VENUES", 2)
    analysis = analyse(passers_by(), **NO_TEXT, recommenders={"models": ("bias",)})
    reviews, venues = insights.shortcuts(analysis).sample
    assert reviews == pytest.approx(200, rel=0.1) and venues < 12
    tested = analysis.query("SELECT venue_id, split FROM forecasts JOIN reviews USING (row) JOIN splits USING (row)")
    assert set(tested["split"]) == {"test"} and tested["venue_id"].nunique() <= venues
    assert len(analysis.recommend(["u100"], k=20, model="bias")) == 11

    whole = engine.update(analysis.root, settings=analysis.settings.changed(["full_comparison=true"]))
    assert insights.shortcuts(whole) is None
    assert len(whole.table("forecasts")) == 80

"""Taste topics, personas, venue personas, and what the page says of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from gensim.models import LdaModel
from gensim.utils import FakeDict
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.insights.chance import z_of_skewed
from engine.insights.personas import audiences, planned
from engine.insights.personas import model as personas_model
from engine.insights.personas.portraits import cards
from engine.insights.reviews.search import Search, count_found
from engine.insights.scope import Scope
from engine.recommenders.gather import gather_visits
from engine.recommenders.models.nmf_p import NmfP
from engine.recommenders.personas import inference, lda
from engine.recommenders.personas.documents import as_documents, documents_of, learning_sample
from engine.recommenders.personas.lookalikes import expected_mixes
from engine.recommenders.registry import RecommenderSettings
from engine.recommenders.visits import UNKNOWN, Visits

histories = st.lists(st.dictionaries(st.integers(0, 7), st.floats(0.5, 5), max_size=8), min_size=1, max_size=6)


def test_a_venue_occurs_once_for_each_star_of_the_latest_review_or_else_by_its_sentiment():
    visits = Visits(
        users=np.array([0, 0, 0, 1, 1]),
        venues=np.array([0, 1, 0, 1, 2]),
        ratings=np.array([2, 3, 5, np.nan, np.nan]),
        n_users=2,
        venue_facts=pd.DataFrame(index=range(3)),
        signals={"tone": pd.DataFrame({"overall": [0, 0, 0, -5, np.nan]})},
    )
    assert documents_of(visits).toarray().tolist() == [[5, 3, 0], [0, 1, 4], [0, 0, 0]]


def test_the_batched_lda_is_gensims(tastes_analysed):
    documents = learning_sample(tastes_analysed.fitted_personas.documents, 10_000, seed=0)
    start = lda.starting_counts(documents, 3, seed=0) + 1
    ours = lda.MatrixLda(documents, start, rounds=60)
    ours.update(range(documents.shape[0]), passes=3)

    stock = LdaModel(
        id2word=FakeDict(30), num_topics=3, alpha=inference.ALPHA, eta=lda.ETA, chunksize=documents.shape[0],
        update_every=0, eval_every=None, iterations=60, gamma_threshold=1e-6, random_state=0,
    )  # fmt: skip
    stock.state.sstats[...] = start
    stock.sync_state()
    stock.update([[(venue, row[venue]) for venue in np.flatnonzero(row)] for row in documents.toarray()], passes=3)
    np.testing.assert_allclose(ours.get_topics(), stock.get_topics(), atol=1e-3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(histories)
def test_topic_shares_add_up_and_do_not_depend_on_the_batch(histories):
    weights = inference.expected_weights(1 + np.random.default_rng(0).gamma(0.3, 50, (3, 8))).T
    together = inference.topic_shares(as_documents(histories, 8), weights)
    alone = [inference.topic_shares(as_documents([history], 8), weights)[0] for history in histories]
    np.testing.assert_allclose(together.sum(axis=1), 1)
    np.testing.assert_allclose(together, alone)


def test_blocks_of_documents_give_the_same_personas(tastes_analysed, monkeypatch):
    fitted = tastes_analysed.fitted_personas
    monkeypatch.setattr(inference, "CELLS_AT_ONCE", 40)
    np.testing.assert_array_equal(fitted.model.personas.place(fitted.documents)[1], fitted.model.personas.of_guest)


def test_the_planted_tastes_are_found_named_and_described(tastes_analysed):
    members = tastes_analysed.query("SELECT user_id, name FROM guest_personas JOIN personas USING (persona)")
    assert (members["name"] == members["user_id"].str.replace(r"-\d+", " fans", regex=True)).all()
    thai, greek, pizza = cards(tastes_analysed)
    assert (thai.guests, greek.guests, pizza.guests) == (60, 50, 40)
    assert [trait.name for trait in greek.cuisines] == ["Greek"]
    assert len(greek.venues) == 3 and all(trait.name.startswith("Place G") for trait in greek.venues)


def test_a_card_has_its_stars_and_its_commonest_complaints_within_the_filters(tastes_analysed):
    thai, _, pizza = cards(tastes_analysed)
    assert pizza.rating < thai.rating and not thai.complaints
    point, _, reviews = pizza.complaints[0]
    assert reviews == 40 == count_found(tastes_analysed, Search(persona=pizza.persona, point=point))[0]
    south = engine.open_analysis(tastes_analysed.root, engine.Filter(cities=("South",)))
    assert not any(card.complaints for card in cards(south))
    assert sum(card.reviews for card in cards(south)) == len(south.table("kept"))


def test_a_venue_draws_one_persona_and_disappoints_another(tastes_analysed):
    assert audiences.audience(tastes_analysed, "Greek3")["name"][0] == "Greek fans"
    verdicts = audiences.verdicts(tastes_analysed, "Thai0")
    assert verdicts["name"][verdicts["high"] < 0].tolist() == ["Pizza fans"]
    assert count_found(tastes_analysed, Search(scope=Scope.of("Thai0"), rows=verdicts["rows"][0])) == (40, 1)


def test_a_venue_without_reviews_goes_to_the_persona_that_its_facts_suit(tastes_analysed):
    audience = audiences.audience(tastes_analysed, "Pizza9")
    assert audience["reviews"].sum() == 0 and audience["name"][0] == "Pizza fans"
    assert "Pizza9" in tastes_analysed.recommend(["Pizza-1"], k=5, model="nmf_p")["venue_id"].tolist()
    assert tastes_analysed.guest("Greek-1").recommend(unreviewed=True)["venue_id"][0] == "Greek9"


def test_a_description_finds_the_guests_of_restaurants_like_it_in_any_place(tastes_analysed):
    def outlook(**plan):
        return planned.outlook(tastes_analysed, planned.market(tastes_analysed), planned.Plan(**plan))

    for text, name in {"A small Gréek kitchen by the sea": "Greek fans", "wood-fired pizzas": "Pizza fans"}.items():
        for city in (None, "South"):
            alike, audience = outlook(text=text, city=city)
            assert audience["name"][audience["side"] > 0].tolist() == [name]
            assert audience["share"].sum() == pytest.approx(1)
        assert sorted(alike) == [f"{name[:5]}{number}" for number in range(5, 9)]
    assert not outlook(text="the place of xqzt").alike


def test_a_venue_without_a_position_is_not_far_from_everywhere():
    venues = pd.DataFrame({"name": ["Pho"] * 15 + ["Grill"] * 16, "latitude": 45 + np.arange(31) / 100, "longitude": 4})
    venues.loc[14, "latitude"] = 46  # far out of town
    venues.loc[[0, 30], "latitude"] = np.nan
    counts = 50 * np.eye(3)[[0] * 14 + [2] + [1] * 16]
    counts[[0, 30]] = 0
    mixes = expected_mixes(venues, pd.DataFrame({"venue": [], "dish": [], "reviews": []}), counts)
    assert mixes[0, 0] > 0.8 and mixes[30, 1] > 0.8


def test_personas_and_their_averages_come_from_training_rows_only(three_tastes, quick, analyse):
    reviews, venues = three_tastes
    held_out = np.arange(len(reviews)) % 5 == 0
    reviews = reviews.assign(split=np.where(held_out, "test", "train"))
    changed = reviews.assign(rating=reviews["rating"].mask(held_out, 1), text=reviews["text"].mask(held_out, "Vile."))
    options = quick | {"skip": tuple(set(quick["skip"]) - {"evaluation"}), "split_column": "split"}
    before, after = (
        analyse(frame, venues, folder=name, **options).table("forecasts")[["nmf_p", "hr"]]
        for name, frame in (("before", reviews), ("after", changed))
    )
    assert before["nmf_p"].std() > 0.1
    pd.testing.assert_frame_equal(before, after)


def test_nmf_p_forecasts_a_personas_own_verdict(tastes_analysed):
    pairs = pd.DataFrame({"user_id": ["Thai-1", "Pizza-1"], "venue_id": "Thai0"})
    fan, critic = tastes_analysed.predict(pairs, model="nmf_p")
    assert fan > critic + 1.5


def test_more_topics_and_personas_than_the_data_has_are_cut_down(tastes_analysed):
    visits = gather_visits(tastes_analysed).visits
    few = replace(visits.take(visits.users < 4), n_users=4)
    model = NmfP.fit(few, RecommenderSettings(personas={"topics": 50, "count": 50}), seed=0)
    assert len(model.personas) <= 4
    assert np.isfinite(model.score(np.array([0, UNKNOWN]))).all()


def test_the_search_finds_the_planted_numbers(tastes):
    engine.update(tastes.root, settings=tastes.settings.changed(["persona_search=true"]))
    for name in ("topics", "personas"):
        curve = personas_model.curve(tastes, name)
        assert curve["count"][curve["best"]].item() == 3


def test_a_file_without_ratings_has_personas_and_lists(three_tastes, quick, analyse):
    reviews, venues = three_tastes
    analysis = analyse(reviews.drop(columns="rating"), venues, sentiment_study=True, **quick)
    assert set(analysis.table("personas")["name"]) == {"Thai fans", "Greek fans", "Pizza fans"}
    assert audiences.verdicts(analysis, "Thai0")["name"][0] == "Pizza fans"
    picks = analysis.recommend(["Pizza-1"], k=3, model="hr")
    assert not picks["fallback"].any() and picks["venue_id"].str.startswith("Pizza").all()
    assert analysis.table("sentiment_study")["model"].tolist()[:4] == ["time_hr", "hr", "cb", "user_cf"]


def test_guests_who_each_wrote_once_have_no_personas(three_tastes, quick, analyse):
    analysis = analyse(three_tastes[0].drop_duplicates("user_id"), **quick)
    assert analysis.stages["personas"] == "skipped"
    with pytest.raises(engine.UserError, match="two or more venues"):
        analysis.guest().recommend()


def test_a_skewed_mean_is_not_taken_for_a_rare_one():
    means = np.random.default_rng(0).gamma(0.1 * 40, 1 / 4, (50_000, 1))  # of 40 values with a mean of 1
    z = pd.DataFrame((means - 1) * 2)
    assert (z[0] > 3).mean() > 0.008
    assert (z_of_skewed(z, np.ones(1))[0] > 3).mean() == pytest.approx(0.00135, abs=0.0005)

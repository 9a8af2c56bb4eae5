import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from engine.errors import UserError
from engine.topics import LDA, STM, diagnostics, labels
from engine.topics.covariates import Covariate
from engine.topics.search import compare_sizes
from engine.topics.spectral import Profiles, spectral_topics


@pytest.fixture(scope="module")
def stm(planted):
    return STM(4).fit(planted.counts, planted.covariate)


@pytest.fixture(scope="module", params=["stm", "lda"])
def model(request, planted, stm):
    return (
        stm
        if request.param == "stm"
        else LDA(4, passes=3).fit(planted.counts, anchors=[range(k, 40, 4) for k in range(4)])
    )


def test_planted_topics_and_shares_are_recovered(model, planted):
    order = planted.order_of(model)
    assert sorted(order) == [0, 1, 2, 3]
    assert np.abs(model.topic_word_[order] - planted.topic_word).sum(axis=1).max() < 0.25
    assert np.abs(model.doc_topic_[:, order] - planted.shares).mean() < 0.06


def test_new_documents_get_the_same_shares_alone_together_and_after_saving(model, planted, tmp_path):
    counts, covariate = planted.counts[:1100], planted.covariate[:1100]
    together = model.transform(counts, covariate)
    np.testing.assert_allclose(together, model.doc_topic_[:1100], atol=0.01)
    model.save(tmp_path / "model.npz")
    alone = type(model).load(tmp_path / "model.npz").transform(counts[[1050]], covariate[[1050]])
    np.testing.assert_allclose(alone[0], together[1050], atol=1e-9)


def test_an_empty_document_is_the_least_certain(model, planted):
    shares = model.infer(sparse.vstack([planted.counts[:1], sparse.csr_array((1, 120))]))
    np.testing.assert_allclose(shares.values.sum(axis=1), 1)
    assert shares.variances[1].sum() > 3 * shares.variances[0].sum()
    assert model.transform(planted.counts[:0]).shape == (0, 4)


def test_planted_effects_are_recovered(stm, planted):
    slopes = np.append(stm.gamma_[1], 0)[planted.order_of(stm)]
    np.testing.assert_allclose(slopes - slopes[3], [1, -0.5, 0, 0], atol=0.15)


def test_without_covariates_the_prior_is_the_average_one(stm, planted):
    nothing = np.zeros((1, 120))
    np.testing.assert_allclose(stm.transform(nothing), stm.transform(nothing, [[planted.covariate.mean()]]))
    assert np.trace(stm.blind_sigma_) > np.trace(stm.sigma_) + 0.5


def test_the_fit_is_identical_at_any_thread_count(planted):
    one, three = (STM(4, threads=n, max_iterations=4).fit(planted.counts, planted.covariate) for n in (1, 3))
    for name in ("topic_word_", "doc_topic_", "gamma_", "sigma_", "bound_"):
        np.testing.assert_array_equal(getattr(one, name), getattr(three, name))


def test_a_big_corpus_is_fitted_on_a_sample_and_the_rest_inferred(stm, planted):
    model = STM(4, max_documents=800).fit(planted.counts, planted.covariate)
    assert model.bounds_[-1] / model.bound_ == pytest.approx(800 / 2500, rel=0.03)
    assert model.bound_ == pytest.approx(stm.bound_, rel=0.005)
    assert np.abs(model.doc_topic_[:, planted.order_of(model)] - planted.shares).mean() < 0.06


def test_constant_and_repeated_covariates_change_nothing(stm, planted):
    awkward = np.hstack([planted.covariate, planted.covariate, np.full_like(planted.covariate, 0.1)])
    np.testing.assert_allclose(STM(4).fit(planted.counts, awkward).doc_topic_, stm.doc_topic_, atol=0.01)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda counts: STM(1), "at least 2"),
        (lambda counts: STM(4).fit(-counts), "negative"),
        (lambda counts: STM(4).fit(counts[:, :3]), "distinct words"),
        (lambda counts: STM(4).fit(counts, [[1.0]]), "a row for each"),
        (lambda counts: STM(4).fit(counts, ["high"] * 50), "must be numbers"),
        (lambda counts: STM(4).fit(counts, np.full(50, np.nan)), "missing"),
        (lambda counts: STM(4).fit(counts).transform(counts[:, :7]), "knows 120 words"),
        (lambda counts: STM(4).fit(counts).transform(counts, np.ones(50)), "0 covariates"),
    ],
)
def test_bad_input_is_named(planted, attempt, message):
    with pytest.raises(UserError, match=message):
        attempt(planted.counts[:50])


def test_the_spectral_start_alone_is_near_the_planted_topics(planted):
    counts = planted.counts.astype(float)
    profiles = Profiles(counts)
    table = profiles.of(np.arange(120))
    np.testing.assert_allclose(table.sum(axis=1), 1)
    np.testing.assert_allclose(profiles.along(table[0]), table @ table[0])
    overlap = np.sqrt(planted.topic_word) @ np.sqrt(spectral_topics(counts, 4)).T
    assert overlap.max(axis=1).min() > 0.85


def test_anchors_decide_the_first_topics(planted):
    assert planted.order_of(STM(4).fit(planted.counts, anchors=[[2, 6], [1]]))[[2, 1]].tolist() == [0, 1]


def test_the_search_suggests_the_planted_number(planted):
    measures = compare_sizes(planted.counts, [8, 2, 4], lambda n, counts: STM(n, max_iterations=12).fit(counts))
    measures = measures.set_index("n_topics")
    assert measures["suggested"].to_dict() == {2: False, 4: True, 8: False}
    assert measures["held_out"][4] > measures["held_out"][2] + 0.05
    assert 0.95 < measures["dispersion"][4] < measures["dispersion"][2]


def test_held_out_words_are_unseen(planted):
    held = diagnostics.hold_out(planted.counts, seed=0)
    assert (held.seen[held.rows] + held.unseen != planted.counts[held.rows]).nnz == 0
    assert held.unseen.sum() / planted.counts.sum() == pytest.approx(0.05, abs=0.005)


def test_coherence_by_hand():
    counts = sparse.csr_array([[1, 1], [1, 0], [2, 0]])
    assert diagnostics.coherence(counts, np.array([[0.6, 0.4]])) == pytest.approx([np.log(1.01 / 3.01)])


def test_the_three_rankings_prefer_different_words():
    topic_word = np.array([[0.5, 0.3, 0.05, 0.15], [0.6, 0.1, 1e-6, 0.3]])
    words = labels.word_table(topic_word, ["common", "telling", "rare", "other"], 100 * topic_word.sum(axis=0))
    best = words[words["topic"] == 1].set_index("word")[["probability", "frex", "lift"]].idxmax()
    assert best.tolist() == ["common", "telling", "rare"]


def test_the_date_spline_follows_a_curve_and_stays_level_beyond_the_data():
    dates = pd.Series(pd.date_range("2015-01-01", periods=3000))
    spline, curve = Covariate.learn("date", dates), np.sin(np.linspace(0, 2 * np.pi, 3000))
    design = np.column_stack([np.ones(3000), spline.columns(dates)])
    assert np.abs(design @ np.linalg.lstsq(design, curve)[0] - curve).mean() < 0.05
    later = spline.columns(pd.Series(pd.to_datetime(["2040-01-01", None])))
    np.testing.assert_allclose(later, [design[-1, 1:], design[:, 1:].mean(axis=0)])


def test_ratings_and_categories_become_columns():
    rating = Covariate.learn("rating", pd.Series([1.0, 5.0, None]))
    assert rating.columns(pd.Series([2.5, None])).tolist() == [[1, 0.5, 0, 0], [0.5] * 4]
    cuisine = Covariate.learn("cuisine", pd.Series(["Thai"] * 30 + ["Greek"] * 25 + ["Fijian"]))
    assert cuisine.columns(pd.Series(["Greek", "Fijian", "Peruvian"])).tolist() == [[0, 1], [0, 0], [0, 0]]

"""Corpora with known answers: counts drawn from a structural topic model, and reviews about four subjects."""

import shutil
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import engine
from engine.analysis.stage_list import STAGES
from engine.topics.posterior import shares_of

OTHER_STAGES = tuple(name for name in STAGES if name not in ("screening", "tokens", "topics", "topic_search"))
SUBJECTS = {
    "wait": (2, ["the queue", "a long wait", "the line", "waiting", "the waitlist", "the pavement", "the drizzle"]),
    "noise": (2, ["loud", "noisy", "deafening", "the noise", "the volume", "the shouting", "the echo"]),
    "staff": (5, ["friendly", "helpful", "polite", "welcoming", "the staff", "a smile", "the greeting"]),
    "view": (5, ["the view", "the skyline", "the sunset", "stunning", "spectacular", "the rooftop", "the horizon"]),
}


class Planted(NamedTuple):
    counts: sparse.csr_array
    covariate: np.ndarray
    topic_word: np.ndarray
    shares: np.ndarray

    def order_of(self, model):
        """The model's topic for each planted one."""
        return (np.sqrt(self.topic_word) @ np.sqrt(model.topic_word_).T).argmax(axis=1)


@pytest.fixture(scope="session")
def planted():
    """Four topics over 120 words. The covariate raises topic 0's logit by 1 and lowers topic 1's by 0.5."""
    rng = np.random.default_rng(0)
    own = np.arange(120) % 4 == np.arange(4)[:, None]
    topic_word = rng.gamma(2, size=(4, 120)) * np.where(own, 1, 0.1 * (np.arange(120) >= 40))
    topic_word /= topic_word.sum(axis=1, keepdims=True)
    covariate = rng.normal(10, 1, size=(2500, 1))
    shares = shares_of((covariate - 10) * [1, -0.5, 0] + rng.multivariate_normal(np.zeros(3), np.eye(3) + 1, 2500))
    return Planted(sparse.csr_array(rng.multinomial(60, shares @ topic_word)), covariate, topic_word, shares)


@pytest.fixture(scope="session")
def four_subjects():
    """Only the Quay has a view, and talk of waits doubles in the second year."""
    rng, rows = np.random.default_rng(0), []
    for index in range(900):
        venue, day = ("Quay", "Mill", "Barn")[index % 3], int(rng.integers(730))
        chances = np.array([1 + 2 * (day >= 365), 1.5, 2, 4 * (venue == "Quay")])
        stars, words = list(SUBJECTS.values())[rng.choice(4, p=chances / chances.sum())]
        text = f"We were there with Marjorie and it was all about {', and '.join(rng.permutation(words)[:5])}. {index}"
        rows.append((venue, stars, text, pd.Timestamp("2024-01-01") + pd.Timedelta(days=day)))
    return pd.DataFrame(rows, columns=["restaurant", "rating", "text", "date"])


@pytest.fixture
def analyse_topics(analyse):
    def run(reviews, venues=None, *, folder="analysis", **topics):
        return analyse(reviews, venues, folder=folder, skip=OTHER_STAGES, topics=topics)

    return run


@pytest.fixture(scope="session")
def _analysed(four_subjects, tmp_path_factory):
    folder = tmp_path_factory.mktemp("four subjects")
    four_subjects.to_csv(folder / "reviews.csv", index=False)
    settings = engine.Settings(skip=OTHER_STAGES, topics={"n_topics": 4})
    return engine.analyze(engine.read_reviews([folder / "reviews.csv"]), folder / "analysis", settings=settings)


@pytest.fixture
def analysis(_analysed, tmp_path):
    """The four subjects, analysed; each test gets its own copy."""
    return engine.open_analysis(shutil.copytree(_analysed.root, tmp_path / "copy"))

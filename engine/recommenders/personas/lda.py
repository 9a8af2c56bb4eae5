"""Taste topics: gensim's LDA over guests' documents. Importing this module imports gensim and scikit-learn."""

import warnings

import numpy as np
from gensim.models import LdaModel
from gensim.utils import FakeDict
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from engine.recommenders.personas.inference import ALPHA, ETA, e_step
from engine.recommenders.tags import unit_rows

TRAINING_ROUNDS = 5


class MatrixLda(LdaModel):
    """gensim's LDA with the E-step done for all documents at once. Its corpus is row numbers of `documents`."""

    def __init__(self, documents: sparse.csr_array, start: np.ndarray, *, rounds: int = TRAINING_ROUNDS) -> None:
        """`start` (n_topics, n_venues) holds the counts that the topics begin with."""
        n_documents, n_venues = documents.shape
        super().__init__(
            id2word=FakeDict(n_venues), num_topics=len(start), alpha=ALPHA, eta=ETA, chunksize=n_documents,
            update_every=0, eval_every=None, iterations=rounds, random_state=0,
        )  # fmt: skip
        self.documents = documents
        self.state.sstats[...] = start
        self.sync_state()

    def inference(self, chunk: list[int], collect_sstats: bool = False) -> tuple[np.ndarray, np.ndarray]:
        venue_weights = np.ascontiguousarray(self.expElogbeta.T)
        gamma, topic_weights, ratios = e_step(self.documents[chunk], venue_weights, rounds=self.iterations)
        return gamma, (ratios.T @ topic_weights).T * self.expElogbeta


def fit_topics(documents: sparse.csr_array, n_topics: int, *, passes: int, seed: int) -> np.ndarray:
    """lambda (n_topics, n_venues): each topic's Dirichlet counts over the venues."""
    return refined_topics(documents, starting_counts(documents, n_topics, seed=seed), passes=passes)


def refined_topics(documents: sparse.csr_array, start: np.ndarray, *, passes: int) -> np.ndarray:
    """As `fit_topics`, from counts that leave the prior out."""
    model = MatrixLda(documents, start)
    model.update(range(documents.shape[0]), passes=passes)
    return model.state.get_lambda()


def starting_counts(documents: sparse.csr_array, n_topics: int, *, seed: int) -> np.ndarray:
    """The stars given by each of `n_topics` spectral clusters of guests.

    A venue occurs up to five times in a short document, which makes LDA sure of itself at once: from a random start
    it stays close to random.
    """
    visited = documents.sign()
    scaled = unit_rows(visited @ sparse.diags_array(1 / np.sqrt(visited.sum(axis=0) + 5)))
    axes, strengths, _ = randomized_svd(scaled, n_topics, n_iter=4, random_state=seed)
    points = axes * strengths
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    labels = k_means(points, n_topics, starts=1, seed=seed).labels_
    return np.eye(n_topics, dtype=np.float32)[labels].T @ documents


def k_means(points: np.ndarray, count: int, *, starts: int = 2, seed: int) -> KMeans:
    """At most `count` clusters."""
    return _clustered(points, KMeans(min(count, len(points)), n_init=starts, tol=1e-3, random_state=seed))


def refined_centres(points: np.ndarray, start: np.ndarray) -> np.ndarray:
    return _clustered(points, KMeans(len(start), init=start, n_init=1, tol=1e-3)).cluster_centers_


def _clustered(points: np.ndarray, model: KMeans) -> KMeans:
    """On one thread, so that the same seed gives the same centres on any number of cores."""
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(points)

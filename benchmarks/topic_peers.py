"""Fits one peer's topic model for topics.py. It imports nothing of ours, so it runs in any environment.

python benchmarks/topic_peers.py PEER FOLDER N_TOPICS ITERATIONS
"""

import sys
import time
from pathlib import Path

import numpy as np
from scipy import sparse

Fit = tuple[np.ndarray, np.ndarray, str]  # topic-word table, document shares, and how long it was run


def gensim(counts: sparse.csr_matrix, rating: np.ndarray, n_topics: int, iterations: int) -> Fit:
    from gensim import matutils, models

    corpus = list(matutils.Sparse2Corpus(counts, documents_columns=False))
    words = {index: str(index) for index in range(counts.shape[1])}
    model = models.LdaModel(corpus, n_topics, words, passes=5, eval_every=None, random_state=0)
    return model.get_topics(), model.inference(corpus)[0], "5 passes"


def tomotopy(counts: sparse.csr_matrix, rating: np.ndarray, n_topics: int, iterations: int) -> Fit:
    from tomotopy import LDAModel

    model = LDAModel(k=n_topics, seed=0)
    for row in counts:
        model.add_doc(np.repeat(row.indices, row.data.astype(int)).astype(str).tolist())
    model.train(300)
    topic_word = np.zeros((n_topics, counts.shape[1]))
    topic_word[:, [int(word) for word in model.used_vocabs]] = [model.get_topic_word_dist(k) for k in range(n_topics)]
    return topic_word, np.array([document.get_topic_dist() for document in model.docs]), "300 sweeps"


def structural_topic_model(counts: sparse.csr_matrix, rating: np.ndarray, n_topics: int, iterations: int) -> Fit:
    from stm import StructuralTopicModel

    model = StructuralTopicModel(n_components=n_topics, init="spectral", max_iter=iterations).fit(
        counts, prevalence=rating
    )
    return model.components_, model.theta_, f"{model.n_iter_} iterations" + ("" if model.converged_ else ", stopped")


def main() -> None:
    peer, folder = globals()[sys.argv[1].replace("-", "_")], Path(sys.argv[2])
    counts, rating = sparse.csr_matrix(sparse.load_npz(folder / "counts.npz")), np.load(folder / "rating.npy")
    wall, cpu = time.perf_counter(), time.process_time()
    topic_word, shares, length = peer(counts, rating, int(sys.argv[3]), int(sys.argv[4]))
    seconds = [time.perf_counter() - wall, time.process_time() - cpu]
    shares = shares / shares.sum(axis=1, keepdims=True)
    np.savez(folder / "fit.npz", topic_word=topic_word, shares=shares, length=length, seconds=seconds)


if __name__ == "__main__":
    main()

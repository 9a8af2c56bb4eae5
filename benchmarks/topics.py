"""Time and quality of the structural topic model beside its peers, as a Markdown table.

    python benchmarks/topics.py DATA --peer-python PEERS/bin/python

DATA holds stm_reference/. PEERS is a Python 3.12 environment with gensim, tomotopy and structural-topic-model.
Every model sees the same counts, from which half of the words of a tenth of the reviews are held out.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import sparse

from engine.topics import STM, diagnostics
from engine.topics.search import compare_sizes

N_TOPICS = 18
SIZES = (6, 10, 14, 18, 24, 30)
PEERS = ("gensim", "tomotopy", "structural-topic-model")


def reference(data: Path, documents: int | None) -> tuple[sparse.csr_array, np.ndarray]:
    """Counts and ratings (D, 1). A sample keeps the words that are in five of its reviews."""
    counts = sparse.csr_array(sparse.load_npz(data / "stm_reference/counts.npz"), dtype=np.float64)
    rating = np.load(data / "stm_reference/r_fit.npz")["rating"].astype(float)[:, None]
    if documents:
        rows = np.random.default_rng(0).permutation(len(rating))[:documents]
        counts, rating = counts[rows], rating[rows]
        counts = counts[:, (counts > 0).sum(axis=0) >= 5]
    return counts, rating


def fit_ours(counts: sparse.csr_array, rating: np.ndarray) -> dict[str, np.ndarray]:
    wall, cpu = time.perf_counter(), time.process_time()
    model = STM(N_TOPICS).fit(counts, rating)
    return {
        "topic_word": model.topic_word_,
        "shares": model.doc_topic_,
        "length": np.array(f"{len(model.bounds_)} iterations"),
        "seconds": np.array([time.perf_counter() - wall, time.process_time() - cpu]),
    }


def fit_peer(
    peer: str, counts: sparse.csr_array, rating: np.ndarray, args: argparse.Namespace
) -> dict[str, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(Path(folder, "counts.npz"), counts)
        np.save(Path(folder, "rating.npy"), rating)
        script = Path(__file__).with_name("topic_peers.py")
        subprocess.run(
            [args.peer_python, "-P", script, peer, folder, str(N_TOPICS), str(args.port_iterations)], check=True
        )
        return dict(np.load(Path(folder, "fit.npz")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--peer-python", default=sys.executable, help="the interpreter that has the peers")
    parser.add_argument("--port-iterations", type=int, default=2, help="the most for structural-topic-model")
    parser.add_argument("--documents", type=int, help="use a sample of this many reviews")
    parser.add_argument("--search", action="store_true", help=f"also time a search over {SIZES} topics")
    parser.add_argument("--against-r", action="store_true", help="only compare the bound with that of R's stored fit")
    args = parser.parse_args()

    counts, rating = reference(args.data, args.documents)
    if args.against_r:
        theirs, ours = (
            np.load(args.data / "stm_reference/r_fit.npz")["bound"],
            STM(N_TOPICS).fit(counts, rating).bounds_,
        )
        for name, bounds in (("R's stm", theirs), ("Aftertaste", ours)):
            print(f"{name}: {bounds[-1] / counts.sum():.4f} a word, after {len(bounds)} iterations")
        return
    held = diagnostics.hold_out(counts, seed=0)
    left = held.seen.sum(axis=1) > 0  # the peers drop or refuse an empty review
    seen, scored = held.seen[left], left[held.rows]
    rows, unseen = (np.cumsum(left) - 1)[held.rows[scored]], held.unseen[scored]
    STM(3).fit(counts[:500])  # compile first

    print(f"{seen.shape[0]:,} reviews, {seen.shape[1]:,} words, {N_TOPICS} topics\n")
    print("| Model | Run for | Wall s | CPU s | Held-out likelihood | Coherence | Exclusivity |\n" + "|---" * 7 + "|")
    for name in ("Aftertaste", *args.peers):
        fit = fit_peer(name, seen, rating[left], args) if name in PEERS else fit_ours(seen, rating[left])
        topic_word, (wall, cpu) = fit["topic_word"].astype(float) + 1e-12, fit["seconds"]
        print(
            f"| {name} | {fit['length']} | {wall:.1f} | {cpu:.1f} "
            f"| {diagnostics.held_out_likelihood(unseen, fit['shares'][rows], topic_word):.3f} "
            f"| {diagnostics.coherence(seen, topic_word).mean():.1f} "
            f"| {diagnostics.exclusivity(topic_word).mean():.2f} |",
            flush=True,
        )
    if args.search:
        wall, cpu = time.perf_counter(), time.process_time()
        measures = compare_sizes(counts, SIZES, lambda n_topics, part: STM(n_topics).fit(part, rating))
        print(f"\nSearch: {time.perf_counter() - wall:.1f} s wall, {time.process_time() - cpu:.1f} s CPU\n")
        print(measures.round(3).to_string(index=False))


if __name__ == "__main__":
    main()

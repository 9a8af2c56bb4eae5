"""The peers that benchmarks/recommenders.py compares with. Each is tuned on a fifth of the training rows."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import surprise
from implicit.als import AlternatingLeastSquares
from scipy import sparse

from engine.evaluation.metrics import list_successes
from engine.recommenders.lists import top_columns

_COLUMNS = ["user_id", "venue_id", "rating"]
COUNTS = {"visits": np.ones_like, "likes": lambda stars: 1.0 * (stars >= 4), "stars": lambda stars: (stars - 2) / 2}
"""What a review may count for in a peer that makes lists."""

Lister = Callable[[pd.Index, pd.Index], np.ndarray]
"""From the ids of guests and of venues to each guest's top ten, as positions among those venues."""


class Best(NamedTuple):
    peer: str
    score: float


def ndcg(train: pd.DataFrame, test: pd.DataFrame, lister: Lister) -> float:
    """nDCG@10, for guests with a training row who gave 4 stars or more in a test row."""
    liked = test[(test["rating"] >= 4) & test["user_id"].isin(train["user_id"])]
    guests, venues = pd.Index(liked["user_id"].unique()), pd.Index(pd.concat([train, test])["venue_id"].unique())
    return float(list_successes(lister(guests, venues), _visits(liked, guests, venues))["ndcg@10"].mean())


def _visits(rows: pd.DataFrame, guests: pd.Index, venues: pd.Index, worth: np.ndarray | float = 1) -> sparse.csr_array:
    latest = rows.assign(worth=worth).drop_duplicates(["user_id", "venue_id"], keep="last").query("worth != 0")
    cells = guests.get_indexer(latest["user_id"]), venues.get_indexer(latest["venue_id"])
    return sparse.csr_array((latest["worth"].to_numpy(np.float32), cells), (len(guests), len(venues)))


def _rmse(make: Callable[..., surprise.AlgoBase], train: pd.DataFrame, test: pd.DataFrame, **options: float) -> float:
    rows = surprise.Dataset.load_from_df(train[_COLUMNS], surprise.Reader(rating_scale=(1, 5)))
    model = make(**options).fit(rows.build_full_trainset())
    return float(surprise.accuracy.rmse(model.test(test[_COLUMNS].to_numpy().tolist()), verbose=False))


def _listed(
    score: Callable[..., np.ndarray], train: pd.DataFrame, test: pd.DataFrame, counts: str, **options: float
) -> float:
    def lister(guests: pd.Index, venues: pd.Index) -> np.ndarray:
        everyone = pd.Index(train["user_id"].unique())
        asked, worth = everyone.get_indexer(guests), COUNTS[counts](train["rating"].to_numpy(float))
        scores = score(_visits(train, everyone, venues, worth), asked, **options)
        return top_columns(np.where(_visits(train, everyone, venues)[asked].toarray(), -np.inf, scores), 10)[0]

    return ndcg(train, test, lister)


def _als(seen: sparse.csr_array, asked: np.ndarray, **options: float) -> np.ndarray:
    model = AlternatingLeastSquares(factors=128, **options, use_gpu=False, random_state=0)
    model.fit(sparse.csr_matrix(seen), show_progress=False)
    return model.user_factors[asked] @ model.item_factors.T


def _ease(seen: sparse.csr_array, asked: np.ndarray, penalty: float) -> np.ndarray:
    inverse = np.linalg.inv((seen.T @ seen).toarray() + penalty * np.eye(seen.shape[1], dtype=np.float32))
    return seen[asked] @ (-inverse / inverse.diagonal())  # the diagonal counts only towards venues that were seen


STARS = {
    "bias": (
        partial(_rmse, lambda **options: surprise.BaselineOnly(options, verbose=False)),
        [{"reg_u": guest, "reg_i": venue} for guest, venue in product((1, 3, 8), (3, 10, 30))],
    ),
    "SVD": (
        partial(_rmse, partial(surprise.SVD, n_epochs=30, lr_all=0.01, random_state=0)),
        [{"n_factors": factors, "reg_all": penalty} for factors, penalty in ((100, 0.1), (20, 0.1), (20, 0.3))],
    ),
}
LISTS = {
    "ALS": (
        partial(_listed, _als),
        [
            {"counts": "visits", "alpha": alpha, "regularization": penalty}
            for alpha, penalty in ((15, 60), (15, 100), (30, 100), (30, 150), (3, 15), (3, 50))
        ],
    ),
    "EASE": (
        partial(_listed, _ease),
        [{"counts": counts, "penalty": penalty} for counts, penalty in product(COUNTS, (100, 400, 2_000))],
    ),
}


def best_peer(peers: dict, train: pd.DataFrame, test: pd.DataFrame) -> Best:
    """Of `STARS` or `LISTS`: the one that does best on the test rows, which favours the peers."""
    best_of, held, found = min if peers is STARS else max, train.sample(frac=0.2, random_state=0), []
    for name, (score, grid) in peers.items():
        scores = [score(train.drop(held.index), held, **options) for options in grid]
        found.append(Best(name, score(train, test, **grid[scores.index(best_of(scores))])))
    return best_of(found, key=lambda each: each.score)

"""The peers that the recommenders are compared with, tuned on a fifth of the training rows and scored on the test rows.

    python benchmarks/recommender_peers.py DATA

DATA is as for recommenders.py. Nothing of ours is fitted here.
"""

from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import surprise
from implicit.als import AlternatingLeastSquares
from markdown_tables import Table, print_tables
from recommenders import SETS, rows_of
from scipy import sparse

from engine.evaluation.metrics import list_successes

BIAS_GRID = {"reg_u": (2, 3, 5, 10), "reg_i": (5, 10, 20, 40)}
ALS_GRID = {"factors": (64, 128), "regularization": (60, 100, 150), "alpha": (15, 30)}
_COLUMNS = ["user_id", "venue_id", "rating"]


def bias_rmse(train: pd.DataFrame, test: pd.DataFrame, **options: int) -> float:
    rows = surprise.Dataset.load_from_df(train[_COLUMNS], surprise.Reader(rating_scale=(1, 5)))
    model = surprise.BaselineOnly(options, verbose=False).fit(rows.build_full_trainset())
    return float(surprise.accuracy.rmse(model.test(test[_COLUMNS].to_numpy().tolist()), verbose=False))


def als_ndcg(train: pd.DataFrame, test: pd.DataFrame, **options: int) -> float:
    guests, venues = pd.Index(train["user_id"].unique()), pd.Index(pd.concat([train, test])["venue_id"].unique())

    def visits(rows: pd.DataFrame) -> sparse.csr_matrix:
        cells = guests.get_indexer(rows["user_id"]), venues.get_indexer(rows["venue_id"])
        return sparse.csr_matrix((np.ones(len(rows), np.float32), cells), (len(guests), len(venues)))

    seen, liked = visits(train), visits(test[(test["rating"] >= 4) & test["user_id"].isin(guests)])
    model = AlternatingLeastSquares(**options, use_gpu=False, random_state=0)
    model.fit(seen, show_progress=False)
    scored = np.flatnonzero(liked.getnnz(axis=1))
    lists = model.recommend(scored, seen[scored], N=10)[0]
    return float(list_successes(lists, sparse.csr_array(liked[scored]))["ndcg@10"].mean())


def peers(data: Path) -> Table:
    """On the test rows"""
    tried: dict[str, tuple[Callable[..., float], dict, Callable]] = {
        "RMSE of Surprise's bias model": (bias_rmse, BIAS_GRID, min),
        "nDCG@10 of implicit's ALS": (als_ndcg, ALS_GRID, max),
    }
    for name, (peer, (score, grid, best_of)) in product(SETS, tried.items()):
        train, test = rows_of(data, name, "train"), rows_of(data, name, "test")
        held = train.sample(frac=0.2, random_state=0)
        settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        scores = [score(train.drop(held.index), held, **each) for each in settings]
        best = settings[scores.index(best_of(scores))]
        yield {"Set": name, "Peer": peer, "Score": f"{score(train, test, **best):.4f}", "Settings": best}


if __name__ == "__main__":
    print_tables(__doc__, peers)

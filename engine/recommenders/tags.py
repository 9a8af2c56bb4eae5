"""What is known of each venue, as 0/1 tags: from the venue table, and from the dishes that its reviews name."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import CUISINE, PRICE, TAGS
from engine.recommenders.visits import Visits

KIND, LEVEL, DISH = "kind:", "price:", "dish:"
FEWEST_MENTIONS, SMALLEST_SHARE = 2, 0.02
"""Of a venue's reviews that must name a dish, for the dish to be one of its tags."""


def listed_tags(facts: pd.DataFrame) -> pd.Series:
    """Tags such as "kind:thai" and "price:2", indexed by the position of their venue in `facts`."""
    facts = facts.reindex(columns=[CUISINE, TAGS, PRICE]).reset_index(drop=True)
    kinds = pd.concat([facts[CUISINE].dropna(), facts[TAGS].dropna()]).astype("str").str.split("|").explode()
    kinds = kinds.astype("str").str.strip().str.lower()
    return pd.concat([KIND + kinds[kinds != ""], LEVEL + facts[PRICE].dropna().astype(int).astype("str")])


def dish_tags(visits: Visits) -> pd.Series:
    """Tags such as "dish:pho", indexed by venue number."""
    if visits.tastes is None:
        return pd.Series(dtype="str")
    places = visits.venues, np.arange(len(visits))
    reviews_of = sparse.csr_array((np.ones(len(visits)), places), shape=(visits.n_venues, len(visits)))
    mentions = (reviews_of @ visits.tastes.weights.sign()).tocoo()
    often = mentions.data >= np.maximum(FEWEST_MENTIONS, SMALLEST_SHARE * reviews_of.sum(axis=1)[mentions.row])
    return DISH + pd.Series(np.array(visits.tastes.dishes, object)[mentions.col[often]], mentions.row[often], "str")


def tag_matrix(tags: pd.Series, names: pd.Index, n_rows: int) -> sparse.csr_array:
    """(n_rows, len(names)) of 0 and 1. Tags outside `names` are passed over."""
    columns = names.get_indexer(pd.Index(tags))
    places = tags.index.to_numpy(int)[columns >= 0], columns[columns >= 0]
    return sparse.csr_array((np.ones(len(places[0])), places), shape=(n_rows, len(names))).sign()


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Rows of length 1, whose dot products are cosines. Empty rows stay empty."""
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)).tocsr() @ matrix

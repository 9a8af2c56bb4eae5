"""Who gains from a recommender: the share of its picks that goes to each cuisine and size of venue."""

import numpy as np
import pandas as pd

from engine.columns import CUISINE
from engine.evaluation.trial import Outcome, Trial
from engine.recommenders.visits import UNKNOWN

CUISINES = 8
SIZES = ("Least reviewed third", "Middle third", "Most reviewed third")


def exposure(trial: Trial, outcomes: dict[str, Outcome]) -> pd.DataFrame:
    """model, facet (size or cuisine), kind, and the kind's share of the `picks`, the `visits` and the `venues`."""
    n_venues, known = trial.training.n_venues, trial.history_sizes(trial.list_guests) > 0
    visits = pd.Series(np.bincount(trial.training.venues, minlength=n_venues))
    facets = {"size": np.array(SIZES)[(3 * (visits.rank(method="first") - 1) // n_venues).astype(int)]}
    cuisines = trial.training.venue_facts[CUISINE].reset_index(drop=True)
    if cuisines.notna().any():
        common = visits.groupby(cuisines).sum().nlargest(CUISINES).index
        facets["cuisine"] = cuisines.where(cuisines.isin(common), "Others").to_numpy()

    tables = []
    for name, outcome in outcomes.items():
        picks = outcome.lists.venues[known]
        counts = pd.DataFrame({"picks": np.bincount(picks[picks != UNKNOWN], minlength=n_venues), "visits": visits})
        shares = counts.assign(venues=1).pipe(lambda frame: frame / frame.sum().clip(lower=1))
        for facet, kinds in facets.items():
            tables.append(shares.groupby(kinds).sum().rename_axis("kind").reset_index().assign(model=name, facet=facet))
    return pd.concat(tables, ignore_index=True)[["model", "facet", "kind", "picks", "visits", "venues"]]

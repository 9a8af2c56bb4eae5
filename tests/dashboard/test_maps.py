import numpy as np
import pandas as pd
import pytest

from dashboard.charts import maps


def scattered(n):
    rng = np.random.default_rng(0)
    places = {"latitude": rng.normal(34, 0.1, n), "longitude": rng.normal(-118, 0.1, n), "reviews": np.arange(n, 0, -1)}
    return pd.DataFrame(places, rng.permutation(n)).assign(label="Cafe", city="Town", estimate=4.0)


@pytest.mark.parametrize("n", [1, 1000])
def test_each_of_a_towns_restaurants_has_its_own_dot(n):
    venues = scattered(n)
    assert maps.fronts(venues).tolist() == venues.index.tolist()
    assert len(maps.plan(venues, 4).data[0].x) == n


def test_a_dot_on_a_crowded_plan_stands_for_its_smaller_neighbours():
    venues = scattered(5000)
    fronts, dots = maps.fronts(venues), maps.plan(venues, 4).data[0]
    in_front = venues.loc[fronts].set_axis(venues.index)
    assert 300 < len(dots.x) == fronts.nunique() <= 1000
    assert (in_front["reviews"] >= venues["reviews"]).all()
    assert (in_front["latitude"] - venues["latitude"]).abs().max() < 0.03
    for hover, front in zip(dots.hovertext, fronts.unique(), strict=True):
        behind = (fronts == front).sum() - 1
        assert f"<br>{venues.at[front, 'reviews']:,} reviews" in hover
        assert hover.endswith(f"and {behind} more nearby" if behind else "4.00")

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.ingest.splits import draw_held_out, given_held_out


def reviews(n, *, added=0):
    random = np.random.default_rng(n)
    stars = random.choice([1.0, 2.0, 3.0, 4.0, 5.0], n, p=[0.05, 0.05, 0.1, 0.3, 0.5])
    return pd.DataFrame({"user_id": "u", "venue_id": np.arange(n) % 7, "rating": stars, "added": added})


@settings(deadline=None, max_examples=30)
@given(st.integers(50, 400), st.floats(0.05, 0.95), st.integers(0, 1000))
def test_every_rating_gives_its_share(n, share, seed):
    frame = reviews(n)
    by_rating = draw_held_out(frame, test_share=share, seed=seed).groupby(frame["rating"])
    assert (abs(by_rating.sum() - share * by_rating.size()) <= 1).all()


def test_the_seed_decides():
    first, again, other = (draw_held_out(reviews(200), test_share=0.2, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("n", [20, 200])
def test_adding_reviews_moves_no_earlier_one(n):
    before = draw_held_out(reviews(n), test_share=0.2, seed=0)
    after = draw_held_out(pd.concat([reviews(n), reviews(100, added=1)], ignore_index=True), test_share=0.2, seed=0)
    assert after[:n].equals(before)
    assert after[n:].sum() == 20


@pytest.mark.parametrize(
    "frame",
    [
        reviews(49),
        *(reviews(200).assign(**change) for change in ({"user_id": None}, {"rating": np.nan}, {"venue_id": 1})),
    ],
)
def test_nothing_is_held_out_when_nothing_can_be_evaluated(frame):
    assert not draw_held_out(frame, test_share=0.2, seed=0).any()


def test_a_given_split_is_read_leniently():
    frame = pd.DataFrame({"part": ["train", " Test", None, "TEST"]})
    assert given_held_out(frame, "part").tolist() == [False, True, False, True]


@pytest.mark.parametrize(
    ("values", "column", "message"),
    [(["train"], "fold", "no column “fold”"), (["train", "dev"], "part", "has “dev”"), (["test"], "part", "every")],
)
def test_a_bad_split_column_is_explained(values, column, message):
    with pytest.raises(UserError, match=message):
        given_held_out(pd.DataFrame({"part": values}), column)

"""Lists for a group, in a town where everyone but one member loves one place."""

import pandas as pd
import pytest

GROUP = ["fussy", "easy"]


@pytest.fixture
def town(analyse):
    stars = {"star": 5, "good": 4, "fair": 3, "dire": 1, "home": 4}
    rows = [(f"u{n}", venue, given, "2024-01-01") for n in range(30) for venue, given in stars.items()]
    rows += [("easy", "home", 4, "2024-01-01"), ("fussy", "home", 4, "2024-01-01")]
    rows += [("fussy", "star", 5, "2020-01-01"), ("fussy", "star", 2, "2024-01-01")]
    reviews = pd.DataFrame(rows, columns=["user_id", "venue_id", "rating", "date"])
    return analyse(reviews, skip=("personas", "evaluation", "explain"), recommenders={"models": ("popular", "bias")})


def test_nobody_unhappy_leaves_out_what_a_member_disliked_or_would_dislike(town):
    assert town.recommend_group(GROUP, strategy="least_misery")["venue_id"].tolist() == ["good", "fair"]
    star = town.recommend_group(GROUP).set_index("venue_id").loc["star"]
    assert (star["lowest"], star["been"], star["lowest_given"]) == (2, 1, 2)

    town.feedback.add("easy", "rating", "good", 1.0)
    town.feedback.add("fussy", "choice", "dire", None)
    assert town.recommend_group(GROUP, strategy="least_misery")["venue_id"].tolist() == ["fair"]

"""Filters, variety, groups, similar venues and reasons, on the demo city."""

import numpy as np
import pytest

from engine.errors import UserError
from engine.insights.recommenders.comparison import frequent_guests, guest_history
from engine.insights.recommenders.reasons import reasons
from engine.recommenders.places import km_between, points
from engine.recommenders.serving.likeness import Likeness
from engine.recommenders.serving.wishes import wish_choices


@pytest.fixture(scope="module")
def guests(demo):
    return frequent_guests(demo)["user_id"].iloc[200:230].tolist()


@pytest.fixture(scope="module")
def venues(demo):
    return demo.table("venues").set_index("venue_id")


def km(venues, one, other):
    return km_between(*(points(*venues.loc[ids, ["latitude", "longitude"]].to_numpy(float).T) for ids in (one, other)))


def test_cuisine_and_price_filters_hold_also_for_a_newcomer(demo, guests, venues):
    cuisine = venues["cuisine"].mode()[0]
    picks = demo.recommend([*guests, "nobody"], cuisine=cuisine.upper(), price=[1, 2, 3])
    picked = venues.loc[picks["venue_id"]]
    assert "nobody" in set(picks["user_id"])
    assert ((picked["cuisine"] == cuisine) | picked["tags"].str.contains(cuisine)).all()
    assert picked["price"].le(3).all()


def test_near_takes_a_venue_or_a_position(demo, guests, venues):
    centre = venues.index[0]
    picks = demo.recommend(guests, near=centre, within_km=1.5)
    assert len(picks) and km(venues, picks["venue_id"], [centre]).max() <= 1.5
    position = tuple(venues.loc[centre, ["latitude", "longitude"]])
    assert demo.recommend(guests, near=position, within_km=1.5).equals(picks)


def test_the_dish_filter_keeps_venues_whose_reviews_name_it(demo, guests):
    dish = wish_choices(demo)["dish"][25]
    naming = demo.query(
        "SELECT venue_id FROM dish_mentions JOIN kept USING (row) WHERE $dish IN (family, dish)", dish=dish
    )
    assert set() < set(demo.recommend(guests, dish=dish)["venue_id"]) <= set(naming["venue_id"])


def test_a_wish_that_nothing_meets_gives_an_empty_list(demo, guests):
    assert demo.recommend(guests, cuisine="Martian", variety=0.5).empty
    assert demo.recommend_group(guests[:2], cuisine="Martian").empty


@pytest.mark.parametrize(
    ("options", "message"), [({"near": "nowhere"}, "known position"), ({"variety": 2}, "from 0 to 1")]
)
def test_a_wrong_wish_names_the_cause(demo, options, message):
    with pytest.raises(UserError, match=message):
        demo.recommend(["nobody"], **options)


def test_variety_keeps_the_first_pick_and_spreads_the_cuisines(demo, guests, venues):
    plain, varied = (demo.recommend(guests, variety=variety) for variety in (0, 0.8))
    cuisines = [
        picks["venue_id"].map(venues["cuisine"]).groupby(picks["user_id"]).nunique() for picks in (plain, varied)
    ]
    assert cuisines[1].mean() > cuisines[0].mean() + 1
    assert varied.query("rank == 1")["venue_id"].tolist() == plain.query("rank == 1")["venue_id"].tolist()
    assert not varied.duplicated(["user_id", "venue_id"]).any()


def test_a_group_is_served_by_its_average_or_its_least_happy_member(demo, guests):
    average, cautious = (demo.recommend_group(guests[:4], k=60, strategy=name) for name in ("average", "least_misery"))
    assert average["average"].is_monotonic_decreasing and cautious["lowest"].is_monotonic_decreasing
    unvisited = average.query("been == 0").iloc[0]
    pairs = demo.query(
        "SELECT unnest($ids) AS user_id, $venue AS venue_id", ids=guests[:4], venue=unvisited["venue_id"]
    )
    assert unvisited[["average", "lowest"]].tolist() == pytest.approx([f(demo.predict(pairs)) for f in (np.mean, min)])


def test_similar_venues_share_a_cuisine_and_an_unknown_one_gets_a_marked_fallback(demo, venues):
    venue = venues.index[venues["cuisine"] == venues["cuisine"].mode()[0]][0]
    alike = demo.similar_venues(venue, k=2)
    assert venue not in set(alike["venue_id"])
    assert set(venues["cuisine"][alike["venue_id"]]) == {venues["cuisine"][venue]}
    assert set(demo.similar_venues("nowhere")["basis"]) == {"popular"}


def test_a_venue_without_reviews_is_matched_on_its_facts(town):
    scores = Likeness.fit(town).to_all(39)
    assert town.venue_facts["name"][scores.argmax()] == town.venue_facts["name"][39]


def test_every_reason_is_a_true_link_to_a_venue_that_the_guest_liked(demo, guests, venues):
    links = reasons(demo, guests[0], venues.index.tolist())
    liked = guest_history(demo, guests[0]).query("rating >= 4")["venue_id"]
    assert sorted(links.index) == sorted(venues.index)
    assert set(links["other"].dropna()) <= set(liked)
    nearby, cuisine = links[links["kind"] == "nearby"], links[links["kind"] == "cuisine"]
    assert len(nearby) and nearby["amount"].tolist() == pytest.approx(km(venues, nearby.index, nearby["other"]))
    assert venues["cuisine"][cuisine.index].tolist() == venues["cuisine"][cuisine["other"]].tolist()
    assert set(reasons(demo, None, venues.index[:3].tolist())["kind"]) == {"fans"}

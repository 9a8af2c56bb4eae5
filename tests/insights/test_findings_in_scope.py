"""What the findings may say, given the clock, the filters, the analyst's own restaurants and chance."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import engine
from engine.clock import clock, inactive
from engine.insights.chance import against_the_rest
from engine.insights.dishes import mentions
from engine.insights.findings import describe_move, findings
from engine.insights.problems.rivals import rivals
from engine.insights.restaurants.changes import latest_changes
from engine.insights.restaurants.venues import league, standing
from engine.insights.topics.shares import prevalence
from engine.venue_groups import GROUP, OWN_GROUP
from sample_data import stories

ADDITIONS = Path(__file__).with_name("additions")
SLOW, FIXED = stories.SLOW_VENUE.venue_id, stories.FIXED_VENUE.venue_id


@pytest.fixture
def altered(demo, tmp_path, monkeypatch):
    """altered(change) is the demo with `change(reviews)` as its reviews, and every model's results as they were."""

    def make(change):
        change(demo.table("reviews")).to_parquet(tmp_path / "reviews.parquet")
        analysis = engine.open_analysis(demo.root)
        paths = analysis._table_paths() | {"reviews": tmp_path / "reviews.parquet"}
        paths.pop("point_totals", None)
        monkeypatch.setattr(analysis, "_table_paths", lambda: paths)
        return analysis

    return make


def shuffled(column):
    return lambda reviews: reviews.assign(**{column: reviews[column].sample(frac=1, random_state=0, ignore_index=True)})


def by_kind(analysis):
    return {finding.kind: finding for finding in findings(analysis)}


def told(analysis):
    return {move["venue_id"]: describe_move(move) for move in latest_changes(analysis).moves.to_dict("records")}


def test_a_stray_date_switches_no_alert_off(tmp_path):
    files = [ADDITIONS / "slipping.csv", ADDITIONS / "stray_2062.csv"]
    clean = engine.analyze(
        engine.read_reviews(files[:1]), tmp_path / "out", settings=engine.Settings(skip=("personas", "recommenders"))
    )
    alerts, today = told(clean), clock(clean).today
    strayed = engine.add_reviews(engine.read_reviews(files[1:]), clean.root)
    assert len(alerts) == 1
    assert (told(strayed), clock(strayed).today) == (alerts, today)


def test_a_filter_on_restaurants_changes_no_restaurants_move(altered):
    def ends_early(reviews):
        return reviews[(reviews["venue_id"] != SLOW) | (reviews["date"] < "2026-10-01")]

    whole = altered(ends_early)
    alone = engine.open_analysis(whole.root, engine.Filter(venue_ids=(SLOW,)))
    alone._table_paths = whole._table_paths
    assert told(alone) == {SLOW: told(whole)[SLOW]}
    assert told(alone)[SLOW].endswith("1 Jan 2026 to 31 Dec 2026, against 1 Jan 2025 to 31 Dec 2025.")


def test_an_inactive_restaurant_is_not_ranked_headlined_suggested_or_a_rival(demo, altered):
    ranked = league(demo)["venue_id"].tolist()
    guest = demo.table("guest_personas")["user_id"][0]
    shut = {ranked[0], ranked[-1], rivals(demo, SLOW)[0], *demo.recommend([guest], k=2)["venue_id"]}
    shut |= {demo.guest().recommend()["venue_id"][0], mentions.where_to_eat(demo, mentions.FOOD)["venue_id"].iloc[-1]}
    shut -= {SLOW}

    def closed(reviews):
        reviews.loc[reviews["venue_id"].isin(shut), "date"] -= pd.DateOffset(years=3)
        return reviews

    analysis = altered(closed)
    table = league(analysis)
    assert set(inactive(analysis)) == set(table["venue_id"].tail(len(shut))) == shut
    assert table["rank"].count() == table["rank"].max() == 80 - len(shut)
    assert standing(table.iloc[-1], 80).startswith("inactive: no review since")
    named = [
        *(finding.venue_id for finding in findings(analysis)),
        *rivals(analysis, SLOW),
        *mentions.where_to_eat(analysis, mentions.FOOD)["venue_id"],
        *analysis.recommend([guest], k=80)["venue_id"],
        *analysis.recommend([guest], k=80, price=[1, 2, 3, 4])["venue_id"],
        *analysis.guest().recommend(80)["venue_id"],
    ]
    assert not shut & set(named)
    assert shut & set(analysis.recommend([guest], include_inactive=True)["venue_id"])


def test_with_my_restaurants_every_finding_and_quote_is_mine(demo_copy):
    ranked = league(demo_copy)["venue_id"].tolist()
    mine = [SLOW, rivals(demo_copy, SLOW)[0], FIXED, ranked[-2]]
    mine = [venue for venue in mine if venue != ranked[-1]]
    demo_copy.edits.set(GROUP, OWN_GROUP, mine)
    found, venue_of = by_kind(demo_copy), demo_copy.table("reviews").set_index("row")["venue_id"]
    assert {venue for each in found.values() for venue in venue_of[each.quotes["row"]]} <= set(mine)
    assert "is your lowest rated" in found["laggard"].headline and "ranks 79 of 80" in found["laggard"].evidence
    assert "at your restaurants" in found["problem"].headline
    assert not set(mine) & set(rivals(demo_copy, SLOW))


def test_the_findings_on_fakes_and_personas_follow_the_filters(demo):
    faked = demo.query("SELECT venue_id, count(*) n FROM reviews SEMI JOIN left_out USING (row) GROUP BY 1 ORDER BY 2")
    venue_id, n = faked.iloc[-1]
    some = engine.open_analysis(demo.root, engine.Filter(venue_ids=(venue_id,)))
    assert by_kind(some)["fakes"].evidence.startswith(f"Their {n} reviews")
    assert f"of {some.table('kept')['user_id'].nunique()} guests" in by_kind(some)["personas"].evidence
    honest = tuple(set(demo.table("venues")["venue_id"]) - set(faked["venue_id"]))
    assert "fakes" not in by_kind(engine.open_analysis(demo.root, engine.Filter(venue_ids=honest)))


def test_with_the_stars_shuffled_no_restaurant_or_topic_stands_out(demo, altered):
    assert {"laggard", "best"} <= by_kind(demo).keys() and prevalence(demo)["side"].any()
    noise = altered(shuffled("rating"))
    assert not {"laggard", "best"} & by_kind(noise).keys()
    assert not prevalence(noise)["side"].any()


def test_among_hundreds_of_equal_groups_hardly_ever_does_one_stand_out():
    random = np.random.default_rng(0)
    n = pd.Series(random.integers(5, 200, 300))
    assert sum(against_the_rest(n, random.binomial(n, 0.8) / n).any() for _ in range(200)) <= 10
    assert against_the_rest(n, pd.Series(0.8, n.index).mask(n.index == n.idxmax(), 0.6)).sum() == -1

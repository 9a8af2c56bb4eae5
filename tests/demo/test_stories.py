"""Each planted story must stand out in the product's own results, among all the city's venues and dishes."""

from functools import partial

import pandas as pd
import pytest

import engine
from dashboard.shell.demo import demo_folder
from dashboard.shell.tour import story_stops
from dashboard.state import State
from engine.insights.dishes import mentions
from engine.insights.inbox.lists import incidents
from engine.insights.restaurants import changes
from engine.insights.scope import Scope
from engine.topics.groups import leading_words
from sample_data import city, stories

SLOW, FIXED = stories.SLOW_VENUE.venue_id, stories.FIXED_VENUE.venue_id


def complaint_changes(demo, theme, since):
    """For each venue, how much the share of reviews that fault the theme rose from that day on."""
    changes = demo.query(
        """
        WITH complaints AS (SELECT row FROM theme_mentions WHERE theme = $theme AND sentiment < 0)
        SELECT venue_id, avg(faulted) FILTER (date >= $since) - avg(faulted) FILTER (date < $since) AS change
        FROM (SELECT venue_id, date, (row IN (FROM complaints))::INT AS faulted FROM kept)
        GROUP BY venue_id HAVING count(*) FILTER (date >= $since) >= 25
        """,
        theme=theme,
        since=since,
    )
    return changes.set_index("venue_id")["change"]


def topic_about(demo, *words):
    """The topic that gives these words the most weight."""
    weights = {topic: sum(top.get(word, 0) for word in words) for topic, top in leading_words(demo).items()}
    topic = max(weights, key=weights.get)
    assert weights[topic] > 0, f"no topic is about {words}"
    return topic


def topic_changes(demo, topic, since):
    shares = demo.query(f"SELECT venue_id, date, topic_{topic} AS share FROM review_topics JOIN kept USING (row)")
    means = shares.groupby(["venue_id", shares["date"] >= pd.Timestamp(since)])["share"].mean().unstack()
    return means[True] - means[False]


def test_waits_worsen_at_one_venue(demo):
    complaints = complaint_changes(demo, "wait", stories.SLOW_SINCE)
    assert complaints.idxmax() == SLOW
    assert complaints[SLOW] > 0.3
    assert topic_changes(demo, topic_about(demo, "slow", "waiting", "waited"), stories.SLOW_SINCE).idxmax() == SLOW
    shift = changes.shift(demo, Scope.of(SLOW))
    assert shift.beyond_noise
    assert shift.after < shift.before - 0.5


def test_the_soundproofing_worked(demo):
    complaints = complaint_changes(demo, "atmosphere", stories.FIXED_ON)
    assert complaints.idxmin() == FIXED
    assert complaints[FIXED] < -0.25
    shift = changes.shift(demo, Scope.of(FIXED))
    assert shift.beyond_noise
    assert shift.after > shift.before + 0.4


def test_a_new_demo_has_the_fix_on_record_and_the_reviews_bear_it_out(demo, monkeypatch):
    monkeypatch.setattr("engine.analysis.job.start", lambda _: None)
    monkeypatch.setattr("sample_data.city.write", partial(city.write, scale=0.001))
    (action,) = engine.open_analysis(demo_folder()).actions
    assert (action.venue_id, action.day, action.note) == (FIXED, stories.FIXED_ON, stories.FIXED_NOTE)
    assert demo.verdict(action).effect.outcome == "worked"


def test_noise_is_a_topic_and_the_noisy_venue_leads_it(demo):
    topic = topic_about(demo, "loud", "noise", "noisy")
    shares = demo.query(f"SELECT venue_id, avg(topic_{topic}) FROM review_topics JOIN kept USING (row) GROUP BY ALL")
    assert FIXED in shares.nlargest(3, shares.columns[1])["venue_id"].tolist()


def test_a_popular_dish_disappoints(demo):
    scores = mentions.scores(demo, mentions.FOOD).set_index("dish")
    assert scores.loc[scores["popular"], "estimate"].idxmin() == stories.DISAPPOINTING_DISH
    assert scores.loc[stories.DISAPPOINTING_DISH, "verdict"] == "disappointing"
    _, worst = mentions.ends(mentions.scores(demo, mentions.FOOD.at(stories.DISAPPOINTING_VENUE.venue_id)), limit=5)
    assert worst["dish"].iloc[0] == stories.DISAPPOINTING_DISH


def test_most_local_dishes_are_found(demo):
    local = {"sheftalia", "afelia", "kleftiko", "haleem", "nihari", "rappie pie", "donair"}
    assert len(local - set(demo.table("dishes")["dish"])) <= 2


def test_the_allergy_incident_is_the_citys_worst_month_for_illness(demo):
    months = demo.query(
        """
        SELECT venue_id, date_trunc('month', date) AS month, count(DISTINCT row) AS reviews
        FROM theme_mentions JOIN kept USING (row) WHERE theme = 'illness' AND sentiment < 0
        GROUP BY ALL ORDER BY reviews DESC
        """
    )
    worst = months.iloc[0]
    assert (worst["venue_id"], worst["month"].date()) == (
        stories.ALLERGY_VENUE.venue_id,
        stories.ALLERGY_FROM.replace(day=1),
    )
    assert worst["reviews"] >= stories.ALLERGY_REVIEWS - 1
    assert (months["reviews"][1:] <= 2).all()


def test_nobody_comes_back_to_the_table_in_five_languages(demo):
    shares = demo.query(
        """
        SELECT venue_id, avg((row IN (SELECT row FROM points WHERE point = $point))::INT) AS share
        FROM kept GROUP BY ALL
        """,
        point=stories.NEGLECT_POINT,
    ).set_index("venue_id")["share"]
    assert shares.idxmax() == stories.NEGLECTING_VENUE.venue_id
    assert shares.max() > 5 * shares.median()
    languages = Scope.of(shares.idxmax()).query(
        demo, "SELECT language FROM points JOIN kept USING (row) WHERE point = $point", point=stories.NEGLECT_POINT
    )
    assert set(languages["language"]) == {"en", *stories.VISITORS_LANGUAGES}


def test_visitors_praise_is_read_in_their_own_languages(demo):
    praised = demo.query(
        """
        SELECT language, avg((row IN (SELECT row FROM points WHERE point = 'food_good'))::INT) AS share
        FROM kept WHERE rating = 5 AND language <> 'en' GROUP BY ALL
        """
    )
    assert set(praised["language"]) == set(stories.VISITORS_LANGUAGES)
    assert praised["share"].min() > 0.8


def test_one_waiter_is_named_most_and_with_praise(demo):
    staff = demo.query(
        """
        SELECT venue_id, name, count(DISTINCT row) AS reviews, avg(staff_mentions.sentiment) AS sentiment
        FROM staff_mentions JOIN kept USING (row) GROUP BY ALL ORDER BY reviews DESC LIMIT 2
        """
    )
    first, second = staff.itertuples()
    assert (first.venue_id, first.name) == (stories.WAITERS_VENUE.venue_id, stories.WAITER)
    assert first.reviews > 2 * second.reviews
    assert first.sentiment > 0.5


def test_the_glass_is_the_latest_incident_despite_its_stars(demo):
    latest = incidents(demo).query("sure").nlargest(1, "date").iloc[0]
    assert (latest["venue_id"], latest["point"]) == (stories.GLASS_VENUE.venue_id, "foreign_object")
    assert (latest["date"].date(), latest["rating"]) == (stories.GLASS_ON, stories.GLASS_STARS)


def test_the_tour_finds_each_story_and_its_links_show_the_reviews(demo_copy, show):
    demo_copy.record_action(FIXED, stories.FIXED_POINT, stories.FIXED_ON, stories.FIXED_NOTE)
    stops = story_stops(demo_copy)
    assert list(stops) == ["problem", "languages", "waiter", "happy incident", "fix"]
    for kind, words in {"languages": "notre table", "happy incident": "broken glass"}.items():
        _, _, view, choices = stops[kind]
        page = show(demo_copy, view, **State().changed(**choices).query())
        assert words in " ".join(str(each.proto) for each in page.get("html")), kind


def test_the_two_fakes_and_nobody_else_are_left_out(demo):
    reasons = demo.query("SELECT user_id, reason, count(*) FROM left_out JOIN reviews USING (row) GROUP BY ALL")
    assert set(reasons.itertuples(index=False, name=None)) == {
        (stories.COPYING_REVIEWER, "repeated_text", stories.COPIED_REVIEWS),
        (stories.PARTISAN_REVIEWER, "partisan", 2 * stories.PARTISAN_ROUNDS),
    }
    assert set(demo.table("screening")["user_id"]) == set(stories.FAKE_REVIEWERS)


@pytest.fixture(scope="module")
def guests():
    return city.build().guests


@pytest.fixture(scope="module")
def lists(demo, guests):
    """The top five for each guest with a few reviews, beside the truth about that guest."""
    known = demo.query("SELECT user_id FROM kept GROUP BY ALL HAVING count(*) >= 5 ORDER BY ALL")["user_id"]
    return demo.recommend(known, k=5).merge(guests).merge(demo.table("venues"), on="venue_id")


def test_recommendations_follow_each_group_of_taste(lists):
    for taste, cuisines in stories.TASTES.items():
        offered = lists["cuisine"].isin(cuisines).groupby(lists["taste"] == taste).mean()
        assert offered[True] > 2 * offered[False], taste


def test_recommendations_follow_each_neighbourhood(lists):
    for home in stories.NEIGHBOURHOODS:
        offered = (lists["city"] == home).groupby(lists["home"] == home).mean()
        assert offered[True] > 1.2 * offered[False], home
    assert (lists["city"] == lists["home"]).mean() > 1.5 / len(stories.NEIGHBOURHOODS)


def test_dish_profiles_tell_the_groups_of_taste_apart(demo, guests):
    """A guest's dishes are nearest to those of their own group, judged on guests who did not help to define it."""
    weights = demo.query("SELECT user_id, dish::VARCHAR AS dish, weight FROM review_tastes JOIN kept USING (row)")
    profiles = weights.pivot_table("weight", "user_id", "dish", "sum", fill_value=0)
    taste = guests.set_index("user_id")["taste"][profiles.index]
    centres = profiles[::2].groupby(taste[::2]).mean()
    nearest = (profiles[1::2] @ (centres.T / (centres**2).sum(axis=1) ** 0.5)).idxmax(axis=1)
    assert (nearest == taste[1::2]).mean() > 2 / len(stories.TASTES)

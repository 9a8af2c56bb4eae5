"""Following a guest live, and keeping what they say."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import engine
from sample_data.stories import TASTES


def cuisines(picks):
    return set(picks["venue_id"].str.rstrip("0123456789"))


def test_ratings_move_a_newcomer_from_persona_to_persona_and_nothing_is_retrained(tastes):
    guest, revision = tastes.guest(), tastes.revision
    assert guest.placement().persona is None and len(guest.recommend(5)) == 5

    guest.rate("Greek1", 5)
    assert guest.placement().name == "Greek fans" and cuisines(guest.recommend(4)) == {"Greek"}
    assert "Greek1" not in guest.recommend(30)["venue_id"].tolist()
    for venue, stars in (("Pizza1", 3), ("Pizza2", 5), ("Pizza3", 5)):
        guest.rate(venue, stars)
    assert guest.placement().topics.idxmax() == "Pizza" and cuisines(guest.recommend(4)) == {"Pizza"}

    steps = guest.timeline()
    assert steps["step"][steps["changed"]].tolist() == [1, 3]
    assert steps["name"][1:].tolist() == ["Greek fans"] * 2 + ["Pizza fans"] * 2
    assert tastes.revision == revision


def test_an_existing_guest_starts_from_their_reviews_and_a_new_rating_replaces_an_old_one(tastes):
    guest = tastes.guest("Thai-3")
    reviewed = tastes.query("SELECT venue_id FROM reviews WHERE user_id = 'Thai-3' AND rating > 3")["venue_id"]
    assert guest.placement().name == "Thai fans"
    assert guest.recommend()["venue_id"].tolist() == tastes.recommend(["Thai-3"], model="nmf_p")["venue_id"].tolist()
    for venue in reviewed:
        guest.rate(venue, 1)
    guest.rate("Greek8", 5)
    guest.rate("Greek7", 5)
    assert guest.placement().name == "Greek fans"


def test_the_default_list_takes_in_new_ratings(tastes):
    guest = tastes.guest()
    assert tastes.recommend([guest.user_id])["fallback"].all()
    guest.rate("Pizza1", 5)
    guest.choose("Pizza2")
    picks = tastes.recommend([guest.user_id], k=3)
    assert not picks["fallback"].any() and cuisines(picks[picks["venue_id"] != "Thai0"]) == {"Pizza"}
    assert not {"Pizza1", "Pizza2"} & set(tastes.recommend([guest.user_id], k=30)["venue_id"])


def test_the_ranker_takes_in_new_ratings_and_keeps_to_a_filter(demo_copy):
    user_id = demo_copy.query("SELECT user_id FROM kept GROUP BY ALL HAVING count(*) = 2 ORDER BY ALL").iloc[0, 0]
    venues = demo_copy.table("venues").set_index("venue_id")["cuisine"]
    spicy = venues.isin(TASTES["spice"])
    for guest in (demo_copy.guest(), demo_copy.guest(user_id)):
        before = demo_copy.recommend([guest.user_id], model="ranker")["venue_id"]
        rated = venues.index[spicy & ~venues.index.isin(before)][:6]
        for venue_id in rated:
            guest.rate(venue_id, 5)
        after = demo_copy.recommend([guest.user_id], model="ranker")["venue_id"]
        assert spicy[after].sum() > spicy[before].sum() and not after.isin(rated).any()
        assert set(venues[demo_copy.serving.recommend([guest.user_id], cuisine="Greek")["venue_id"]]) == {"Greek"}


def test_a_model_that_cannot_adapt_still_drops_a_rated_venue(tastes):
    before = tastes.recommend(["Thai-1", "Thai-2"], k=3, model="hr")["venue_id"].tolist()
    tastes.guest("Thai-2").rate(before[3], 5)
    assert tastes.recommend(["Thai-1", "Thai-2"], k=3, model="hr")["venue_id"][:5].tolist() == before[:3] + before[4:]


@pytest.mark.parametrize("taste", ["Thai", "Greek", "Pizza"])
def test_a_few_either_or_rounds_find_a_newcomers_persona(tastes, taste):
    guest, shown, skipped = tastes.guest(), [], []
    while len(guest.events()) < 2:
        pair = guest.next_pair(skipping=skipped)
        shown += pair
        skipped += [] if any(venue.startswith(taste) for venue in pair) else pair
        for chosen, other in (pair, pair[::-1]):
            if chosen.startswith(taste):
                guest.choose(chosen, over=other)
    assert guest.placement().name == f"{taste} fans"
    assert len(set(shown)) == len(shown) <= 12


def test_the_rounds_end_when_the_venues_do(tastes):
    assert tastes.guest().next_pair(skipping=tastes.table("venues")["venue_id"][1:].tolist()) is None


def test_a_profile_places_a_newcomer_and_a_later_one_replaces_it(tastes):
    guest = tastes.guest()
    guest.describe(cuisines=["Thai"], price=2)
    assert guest.placement().name == "Thai fans"
    guest.describe(cuisines="Greek")
    assert guest.placement().name == "Greek fans" and cuisines(guest.recommend(8)) == {"Greek"}


def test_a_profiles_place_comes_first_in_both_lists(tastes):
    guest = tastes.guest()
    guest.describe(cuisines=["Greek"], city="South")
    for picks in (guest.recommend(12), tastes.recommend([guest.user_id], k=12)):
        assert (picks["venue_id"].str[-1] >= "5").all() and cuisines(picks[:3]) == {"Greek"}


def test_one_star_gives_no_persona_and_steers_both_lists_away(tastes):
    fan, critic = tastes.guest(), tastes.guest()
    fan.rate("Greek1", 5)
    critic.rate("Greek1", 1)
    assert (fan.placement().name, critic.placement().name) == ("Greek fans", None)
    assert cuisines(fan.recommend(3)) == cuisines(tastes.recommend([fan.user_id], k=3)) == {"Greek"}
    for picks in (critic.recommend(12), tastes.recommend([critic.user_id], k=12)):
        assert len(picks) == 12 and "Greek" not in cuisines(picks)
    assert "Greek1" not in tastes.recommend([critic.user_id], k=30)["venue_id"].tolist()
    fan.rate("Greek2", 1)  # one bad meal does not undo a taste
    assert cuisines(fan.recommend(3)) == {"Greek"}


def test_undo_restores_the_persona_and_the_list(tastes):
    guest = tastes.guest()
    guest.rate("Thai1", 3)
    before = guest.recommend()
    guest.rate("Greek1", 5)
    assert guest.placement().name == "Greek fans"
    guest.undo()
    assert guest.placement().name == "Thai fans" and guest.recommend().equals(before)
    guest.undo()
    guest.undo()
    assert tastes.feedback.table().empty


def test_feedback_survives_a_restart_and_a_rerun_and_stays_out_of_the_reviews(tastes):
    guest, reviews = tastes.guest(), len(tastes.table("reviews"))
    guest.rate("Greek1", 4.5)
    engine.update(tastes.root, settings=tastes.settings.changed(["seed=1"]))
    again = engine.open_analysis(tastes.root)
    assert again.guest(guest.user_id).placement().name == guest.placement().name == "Greek fans"
    assert again.feedback.table()[["venue_id", "stars", "merged"]].to_numpy().tolist() == [["Greek1", 4.5, False]]
    assert len(again.table("reviews")) == reviews


def test_feedback_on_a_venue_that_a_new_upload_lacks_is_kept_and_passed_over(tastes, three_tastes, quick, analyse):
    guest = tastes.guest()
    guest.choose("Thai1", over="Greek1")
    guest.rate("Greek1", 5)
    analyse(*(frame[frame["venue_id"] != "Greek1"] for frame in three_tastes), folder="tastes", replace=True, **quick)
    assert guest.placement().name == "Thai fans" and guest.next_pair() and len(guest.timeline()) == 3
    assert tastes.feedback.as_dataset().reviews.empty


def test_several_tabs_writing_at_once_lose_nothing(tastes):
    def tab(number):
        guest = engine.open_analysis(tastes.root).guest("shared")
        return [guest.rate(f"Thai{venue}", 1 + number).id for venue in range(8)]

    with ThreadPoolExecutor(4) as pool:
        written = [event_id for ids in pool.map(tab, range(4)) for event_id in ids]
    assert sorted(tastes.feedback.table()["id"]) == sorted(written) and len(written) == 32


def test_merging_adds_each_latest_rating_once(tastes):
    guest, reviews = tastes.guest(), len(tastes.table("reviews"))
    guest.choose("Thai1")
    for venue, stars in (("Greek1", 2), ("Greek1", 5), ("Greek2", 4)):
        guest.rate(venue, stars)
    placed = guest.timeline()["name"]
    for _ in range(2):
        engine.add_reviews(tastes.feedback.as_dataset(), tastes.root)
    added = tastes.table("reviews")[reviews:]
    assert added[["venue_id", "rating"]].to_numpy().tolist() == [["Greek1", 5], ["Greek2", 4]]
    assert tastes.feedback.table()["merged"].tolist() == [False, False, True, True]
    assert guest.user_id in set(tastes.table("guest_personas")["user_id"])
    assert guest.timeline()["name"].equals(placed)
    with pytest.raises(engine.UserError, match="merged"):
        guest.undo()


@pytest.mark.parametrize(
    "mistake",
    [
        lambda guest: guest.rate("nowhere", 5),
        lambda guest: guest.choose("Thai1", over="nowhere"),
        lambda guest: guest.describe(),
        lambda guest: guest.describe(cuisines=["Martian"]),
        lambda guest: guest.describe(price=4),
        lambda guest: guest.recommend(0),
        *(lambda guest, stars=stars: guest.rate("Thai1", stars) for stars in (0, 6, float("nan"), "5", None, True)),
    ],
)
def test_a_mistake_is_explained_and_not_stored(tastes_analysed, mistake):
    with pytest.raises(engine.UserError):
        mistake(tastes_analysed.guest())
    assert not tastes_analysed.edits.exist


def test_feedback_shares_the_edits_file_and_an_id_is_only_text(tastes):
    name = "Bobby'); DROP TABLE feedback; --"
    tastes.edits.set("group", "Mine", ["Thai1"])
    tastes.guest(name).rate("Thai1", 3)
    with closing(sqlite3.connect(tastes.root / "edits.sqlite")) as connection:
        assert connection.execute("SELECT user_id FROM feedback").fetchall() == [(name,)]
    assert tastes.edits.snapshot().by_kind == {"group": {"Mine": ["Thai1"]}}


def test_a_read_only_analysis_serves_lists_and_takes_no_feedback(tastes):
    tastes.edits.set("group", "Mine", ["Thai1"])
    guest = engine.open_analysis(tastes.root, read_only=True).guest("Greek-1")
    assert guest.placement().name == "Greek fans"
    with pytest.raises(engine.UserError, match="cannot be read or saved"):
        guest.rate("Thai1", 5)

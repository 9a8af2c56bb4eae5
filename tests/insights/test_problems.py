"""A restaurant's problems, praise, staff and rivals."""

import shutil
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from dashboard.shell.access import READ_ONLY
from engine.analysis.manifest import write_manifest
from engine.insights.chance import discoveries
from engine.insights.problems import rivals
from engine.insights.problems.comparison import common_scope, side_by_side
from engine.insights.problems.history import history
from engine.insights.problems.particulars import particulars
from engine.insights.problems.quotes import quotes_for
from engine.insights.problems.ranking import (
    also_raised,
    best_first,
    every_share,
    firsts,
    fix_first,
    loved_for,
    problems,
)
from engine.insights.problems.remarks import remarks
from engine.insights.problems.staff import by_sound, first_name, staff
from engine.insights.problems.things import things_in
from engine.insights.problems.window import lately
from engine.insights.reviews.search import count_found, quoted
from engine.insights.scope import Scope
from engine.periods import Period
from engine.venue_groups import GROUP, OWN_GROUP, RIVALS
from sample_data import stories

SLOW = stories.SLOW_VENUE.venue_id
HAPPY = "The food was delicious."
DOOR = "The food was delicious, but the bouncer was horribly rude to us."
IGLOOS = [f"The igloo was {verdict}." for verdict in ("a real letdown", "a big disappointment", "very disappointing")]


def written(venue, first, last, *texts):
    """Reviews spread evenly between two days, from (number, stars, text)."""
    rows = [(stars, text) for n, stars, text in texts for _ in range(n)]
    table = pd.DataFrame(rows, columns=["rating", "text"]).sample(frac=1, random_state=0)
    return table.assign(venue_id=venue, date=pd.date_range(first, last, periods=len(table)).date)


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    reviews = pd.concat(
        [
            written(
                "roof",
                "2026-01-01",
                "2026-12-31",
                (40, 5, HAPPY),
                (8, 2, DOOR),
                (5, 2, "The soup was stone cold."),
                (9, 5, "It is a bit expensive."),
                (20, 1, "The service was terrible."),
                *((1, 2, text) for text in IGLOOS),
                (2, 5, "Our waitress Sophia was wonderful."),
                (1, 5, "Our waitress Sofia was wonderful."),
            ),
            written("mended", "2026-01-01", "2026-08-01", (30, 5, HAPPY), (22, 1, "The waiter was horribly rude.")),
            written("mended", "2026-09-15", "2026-12-30", (36, 5, HAPPY), (4, 2, "The music was far too loud.")),
            written("quiet", "2026-01-01", "2026-12-01", (8, 5, HAPPY), (2, 2, "The toilets were filthy.")),
            written("quiet", "2024-02-01", "2025-12-01", (30, 5, HAPPY), (16, 2, "The toilets were filthy.")),
        ],
        ignore_index=True,
    )
    folder = tmp_path_factory.mktemp("town")
    reviews.reset_index(names="review_id").to_csv(folder / "reviews.csv", index=False)
    skipped = ("sentiment", "drivers", "food", "topics", "personality", "personas", "recommenders")
    return engine.analyze(
        engine.read_reviews([folder / "reviews.csv"]), folder / "out", settings=engine.Settings(skip=skipped)
    )


def judged(analysis, venue_id):
    return lately(analysis, Scope.of(venue_id))


def text_of(page):
    shown = (*page.header, *page.subheader, *page.markdown, *page.caption, *page.info)
    return " ".join(element.value for element in shown).replace("\\", "")


def test_the_specific_and_upsetting_come_first_and_praise_cancels_nothing(town):
    found = problems(town, judged(town, "roof"), None)
    assert [(each.point, each.reviews, each.read) for each in found[:4]] == [
        ("rude", 8, 88),
        ("food_cold", 5, 88),
        ("service_poor", 20, 88),
        ("overpriced", 9, 88),
    ]
    assert (found[0].usual, found[0].rating) == (pytest.approx(22 / 102), 2)
    assert [(each.name, len(each.rows)) for each in particulars(town, found[0])] == [("bouncer", 8)]
    assert len(quotes_for(town, found[:1])[0]) == 1  # all eight use the same words


def test_a_rare_complaint_is_not_to_be_fixed_first_and_praise_does_not_deny_the_one_that_is(demo):
    scope = judged(demo, stories.WAITERS_VENUE.venue_id)
    assert problems(demo, scope) and fix_first(demo, scope) is None
    assert pd.isna(firsts(demo)["problem"][scope.venue_id])
    assert "Alder" not in staff(demo, scope)["name"].tolist()  # of "Port Alder"
    neglecting = judged(demo, stories.NEGLECTING_VENUE.venue_id)
    assert "staff_good" not in [each.point for each in loved_for(demo, neglecting, None)]


@pytest.mark.parametrize(
    ("first", "loved"), [("overpriced", ["food_good"]), ("food_cold", ["food_good", "good_value"])]
)
def test_even_outstanding_praise_is_left_out_beside_its_very_opposite(first, loved):
    praise = pd.DataFrame({"point": ["food_good", "good_value"], "share": [0.6, 0.3]})
    shares = praise.assign(venue_id="v", kind="praise", sure=9, reviews=9, usual=0.1, side=1)
    worst = pd.DataFrame({"venue_id": ["v"], "point": first, "pressing": True})
    assert best_first(shares, worst)["point"].tolist() == loved


def test_a_problem_that_has_stopped_gives_way(town):
    found = problems(town, judged(town, "mended"))
    assert [(each.point, each.eased) for each in found] == [("noisy", False), ("rude", True)]
    assert found[1].last_seen <= pd.Timestamp("2026-08-01")


def test_few_recent_reviews_widen_the_window_but_not_a_chosen_period(town):
    assert judged(town, "roof").dates == "1 Jan 2026 to 31 Dec 2026"
    assert judged(town, "quiet").dates == "1 Jan 2024 to 31 Dec 2026"
    assert firsts(town)["problem"].to_dict() == {"mended": "noisy", "quiet": "toilets", "roof": "rude"}
    this_year = engine.open_analysis(town.root, engine.Filter(first_day=date(2026, 1, 1)))
    assert judged(this_year, "quiet").dates == "1 Jan 2026 to 31 Dec 2026"
    assert problems(this_year, judged(this_year, "quiet")) == []


def test_a_restaurant_alone_has_the_same_problems_and_no_elsewhere(town):
    alone = engine.open_analysis(town.root, engine.Filter(venue_ids=("roof",)))
    found, among_all = (problems(each, judged(each, "roof")) for each in (alone, town))
    assert [(each.point, each.reviews) for each in found] == [(each.point, each.reviews) for each in among_all]
    assert np.isnan(found[0].usual) and rivals.rivals(alone, "roof") == []


def test_stored_totals_are_the_counted_ones_and_never_outlive_a_change(town, tmp_path):
    changed = engine.open_analysis(shutil.copytree(town.root, tmp_path / "changed"))
    manifest = changed.manifest
    manifest.stages["totals"].state = "waiting"
    write_manifest(changed.root, manifest)
    (changed.folder_of("totals") / "point_totals.parquet").write_bytes(b"")
    last_year = Period(date(2026, 1, 1), date(2026, 12, 31))
    for only in ({}, {"venue_ids": ("roof", "quiet")}, {"period": last_year}, {"first_day": "2025-06-15"}):
        stored, counted = (
            every_share(engine.open_analysis(each.root, engine.Filter(**only))) for each in (town, changed)
        )
        assert len(stored)
        pd.testing.assert_frame_equal(stored, counted)


def test_the_problems_past_those_shown_come_by_their_counts(town):
    first = problems(town, judged(town, "roof"))[0]
    counted = {"rude": 9, "noisy": 8, "bland": 7, "discrimination": 3, "dirty": 5}
    found = [replace(first, point=point, reviews=reviews) for point, reviews in counted.items()]
    assert [each.point for each in also_raised(found)] == ["dirty", "discrimination"]


def test_what_no_point_covers_is_named_in_guests_words(town):
    (found,) = remarks(town, judged(town, "roof"))
    assert found.name == "igloo"
    assert sorted(quoted(town, found.rows)["text"]) == sorted(IGLOOS)


def test_spellings_of_a_name_are_one_person(town):
    (person,) = staff(town, judged(town, "roof")).to_dict("records")
    assert [person[name] for name in ("name", "spellings", "praised", "faulted")] == ["Sophia", ("Sofia",), 3, 0]
    assert [first_name(name) for name in ("Mr. john Smith", "Anna's", "DJ")] == ["John", "Anna", "DJ"]
    assert by_sound("Riccardo") == by_sound("Ricardo") and by_sound("Daniel") != by_sound("Daniela")


def test_things_follow_an_article_in_their_own_language():
    words = ["La terrasse était fermée.", "On a quitté la terrasse, fermée.", "L’accès à la terrasse est fermé."]
    sentences = pd.DataFrame({"row": [1, 2, 3], "words": words, "language": "fr"})
    assert list(things_in(sentences, fewest=3)) == ["terrasse"]


def test_the_demos_stories_are_named_with_their_evidence(demo):
    first = firsts(demo)
    for venue_id, point in ((SLOW, "wait_food"), (stories.NEGLECTING_VENUE.venue_id, stories.NEGLECT_POINT)):
        scope = judged(demo, venue_id)
        found = problems(demo, scope)
        assert (found[0].point, found[0].side, first["problem"][venue_id]) == (point, 1, point)
        assert first["loved"][venue_id] == loved_for(demo, scope)[0].point
        assert [count_found(demo, each.evidence)[0] for each in found] == [each.reviews for each in found]
        assert all(len(marks) and marks["confidence"].min() >= 0.8 for marks in quotes_for(demo, found))
    (slow,) = problems(demo, judged(demo, SLOW), 1)
    steps = history(demo, slow)
    this_year = steps[[period.first.year == 2026 for period in steps["period"]]]
    assert (slow.trend, this_year["reviews"].sum(), this_year["read"].sum()) == (1, slow.reviews, slow.read)
    assert staff(demo, judged(demo, stories.WAITERS_VENUE.venue_id))["name"][0] == stories.WAITER


def test_rivals_are_alike_or_chosen_and_never_ones_own(demo_copy):
    alike, scope = rivals.rivals(demo_copy, SLOW), judged(demo_copy, SLOW)
    assert demo_copy.table("venues").set_index("venue_id")["cuisine"][alike].mode()[0] == "Seafood"
    gaps = rivals.differences(demo_copy, scope, Scope(tuple(alike), scope.period))
    assert not gaps.set_index("point")["better"]["wait_food"]
    cells = side_by_side(demo_copy, common_scope(demo_copy, [SLOW, *alike]))
    assert cells.iloc[0][["point", "venue_id", "side"]].tolist() == ["wait_food", SLOW, 1]
    demo_copy.edits.set(RIVALS, SLOW, ["v20", "v21"])
    assert rivals.rivals(demo_copy, SLOW) == ["v20", "v21"]
    demo_copy.edits.set(GROUP, OWN_GROUP, ["v20", *alike])
    assert rivals.rivals(demo_copy, SLOW) == ["v21"]
    assert not set(alike) & set(rivals.rivals(demo_copy, "v21"))


def test_the_page_opens_on_the_problems_and_the_analyst_chooses_rivals(town, show):
    page = show(town, "venue", venue="roof")
    assert page.header[0].value == "Its three biggest problems"
    assert "Rude staff" in page.subheader[0].value and "8 of 88 reviews (9%)" in text_of(page)
    assert "Sophia" in text_of(page)
    page.session_state["rivals"] = True
    page.run().multiselect[0].set_value(["quiet"])
    page.session_state["rivals"] = True
    next(button for button in page.run().button if button.label == "Save").click().run()
    assert rivals.rivals(town, "roof") == ["quiet"]


def test_a_viewer_is_told_that_names_are_not_shared(town, show, monkeypatch):
    monkeypatch.setenv(READ_ONLY, "1")
    page = show(town, "venue", venue="roof")
    assert "not shared" in text_of(page) and "Rude staff" in text_of(page)
    assert "Sophia" not in str([element.proto for element in page.main if hasattr(element, "proto")])


def test_restaurants_stand_side_by_side_in_the_league(town, show):
    page = show(town, "restaurants", venues=["roof", "quiet"])
    assert page.dataframe[0].value["fix"].tolist() == ["Rude staff", "Poor toilets"]
    assert "1 Jan 2024 to 31 Dec 2026" in text_of(page)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("ab"), st.floats(0, 1).map(lambda p: p**4)), min_size=1, max_size=20))
def test_each_groups_discoveries_are_as_if_it_were_alone(tests):
    groups, p = (pd.Series(column) for column in zip(*tests, strict=True))
    assert discoveries(p, by=groups).tolist() == p.groupby(groups).transform(discoveries).tolist()


def test_the_end_of_a_thing_starts_no_other():
    said = ["The water glasses stayed empty", "our water glasses stayed dry", "the glasses stayed empty"] * 2
    sentences = pd.DataFrame({"row": range(len(said)), "words": said, "language": "en"})
    assert "glasses stayed" in things_in(sentences[2::3], fewest=2)
    assert list(things_in(sentences.iloc[[0, 1, 2, 5]], fewest=2)) == ["water glasses"]

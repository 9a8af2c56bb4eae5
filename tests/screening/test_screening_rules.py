import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from engine.ingest.screening.partisans import paired_p_value

PRAISE = "A wonderful evening with superb cooking and the kindest people, we will tell all our friends about it"
STORY = (
    "We stopped by after the ferry and shared a pot of mussels, then stayed far too long talking to the owner "
    "about her garden and the old cinema that used to stand next door"
)


def verdicts(evidence):
    return evidence.drop_duplicates("case")[["rule", "clear"]].to_numpy().tolist()


def pasted(text, venues, **fields):
    return [{"user_id": "x", "venue_id": venue, "text": text} | fields for venue in venues]


def test_praise_pasted_at_three_venues_is_clear(screened):
    evidence = screened([*pasted(PRAISE, "abc"), {"user_id": "x", "venue_id": "d", "text": STORY}])
    assert verdicts(evidence) == [["repeated_text", True]]
    assert evidence["row"].tolist() == [0, 1, 2]


def test_swapping_the_name_and_the_punctuation_hides_nothing(screened):
    texts = [f"{STORY} at Rosa's.", f"{STORY.upper()}, at Luigi's!!", f"{STORY} at the Crown"]
    reviews = [{"user_id": "x", "venue_id": venue, "text": text} for venue, text in zip("abc", texts, strict=True)]
    assert verdicts(screened(reviews)) == [["repeated_text", True]]


@pytest.mark.parametrize("text", ["Delicious", "Good food and good service!", "很好吃，下次再来", "👍👍👍", None])
def test_a_stock_phrase_is_no_case(screened, text):
    assert screened(pasted(text, "abcdef")).empty


def test_branches_of_a_chain_count_once(screened):
    assert screened(pasted(PRAISE, "abc"), names=dict.fromkeys("abc", "Taco Town")).empty


@pytest.mark.parametrize(
    "reviews",
    [
        pasted(PRAISE, "abc", rating=1),
        pasted(STORY, "ab"),
        pasted("Nice place with good food and a friendly crew", "abc"),
    ],
)
def test_weaker_repeats_are_doubtful(screened, reviews):
    assert verdicts(screened(reviews)) == [["repeated_text", False]]


def test_anonymous_reviews_are_not_one_reviewer(screened):
    assert screened([*pasted(STORY, "abc", user_id=None), {"user_id": "y"}]).empty


def feud(low, high):
    ratings = [("low", stars) for stars in low] + [("high", stars) for stars in high]
    return [{"user_id": "x", "venue_id": venue, "rating": stars} for venue, stars in ratings]


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        ([1, 1, 1], [5, 5, 5], [["partisan", True]]),
        ([1, 2, 1, 1], [5, 5, 5, 5, 5], [["partisan", True]]),
        ([1, 1, 1], [5, 5], [["partisan", False]]),
        ([1, 1], [5, 5, 5], []),  # under three negative reviews
        ([2, 2, 2], [5, 5, 5], []),  # a gap of three, not more
        ([1, 2, 1], [5, 4, 5], []),  # p = 0.04
        ([1, 1, 1], [5], []),
    ],
)
def test_playing_one_venue_against_another(screened, low, high, expected):
    assert verdicts(screened(feud(low, high))) == expected


def test_venues_in_different_cities_are_no_rivals(screened):
    assert screened(feud([1, 1, 1], [5, 5, 5]), cities={"low": "Leeds", "high": "York"}).empty


@settings(deadline=None, max_examples=40)
@given(st.lists(st.integers(-4, 4), min_size=2, max_size=12).filter(lambda values: len(set(values)) > 1))
def test_the_paired_test_agrees_with_scipy(differences):
    assert paired_p_value(np.array(differences, float)) == pytest.approx(stats.ttest_1samp(differences, 0).pvalue)


def posted(users, text=STORY, **fields):
    return [{"user_id": user, "text": text, "date": "2024-05-01"} | fields for user in users]


def test_three_accounts_with_one_text_are_clear_and_its_first_poster_is_spared(screened):
    evidence = screened([*posted("x", date="2023-01-01"), *posted("y"), *posted("z", STORY.replace("old", "big"))])
    assert verdicts(evidence) == [["shared_text", True]]
    assert evidence.loc[evidence["suspect"], "user_id"].tolist() == ["y", "z"]


def test_the_texts_of_one_ring_make_one_case(screened):
    evidence = screened([*posted("xyz"), *posted("xyz", f"{PRAISE} as soon as we are home", venue_id="b")])
    assert verdicts(evidence) == [["shared_text", True]]
    assert len(evidence) == 6
    assert evidence["suspect"].all()


@pytest.mark.parametrize(
    "reviews",
    [
        posted("xy"),
        [*posted("xy"), *posted("z", venue_id="b")],
        [*posted("xyz"), *({"user_id": "z", "venue_id": venue} for venue in "bcdef")],
    ],
)
def test_weaker_sharing_is_doubtful(screened, reviews):
    assert verdicts(screened(reviews)) == [["shared_text", False]]


def test_shared_chinese_text_is_found(screened):
    text = (
        "周末带着父母过来吃饭，门口排了半个小时的队，不过羊肉确实新鲜，汤底也很香，老板还送了一盘凉菜，下个月一定再来"
    )
    assert verdicts(screened(posted("xyz", text))) == [["shared_text", True]]


def flood(n=12, rating=5, **fields):
    days = pd.date_range("2023-06-05", periods=4)
    return [{"user_id": f"new{i}", "rating": rating, "date": days[i % 4]} | fields for i in range(n)]


@pytest.mark.parametrize("rating", [1, 5])
def test_a_burst_is_one_doubtful_case(screened, trickle, rating):
    evidence = screened(trickle() + trickle("b") + flood(rating=rating))
    assert verdicts(evidence) == [["burst", False]]
    assert evidence["user_id"].str.startswith("new").sum() == 12
    assert len(evidence) <= 14


def test_a_burst_at_a_quiet_lone_venue_is_found(screened, trickle):
    assert verdicts(screened(trickle(n=25) + flood(10))) == [["burst", False]]


def test_a_burst_at_a_venue_with_hardly_any_history_is_judged_by_the_others(screened, trickle):
    assert verdicts(screened(trickle(n=2) + trickle("b") + flood())) == [["burst", False]]
    assert screened(trickle(n=2) + flood()).empty


def test_ordinary_trade_has_no_bursts(screened, trickle):
    assert screened([review for n in range(1, 16) for review in trickle(f"v{n}", 60 * n, seed=n)]).empty


def test_a_rush_of_regulars_or_of_mixed_ratings_is_no_burst(screened, trickle):
    assert screened(trickle() + flood() + flood(venue_id="b", date="2022-02-02")).empty
    mixed = [review | {"user_id": f"new{i}", "date": "2023-06-05"} for i, review in enumerate(trickle(n=40, seed=1))]
    assert screened(trickle() + mixed).empty


def test_dates_known_only_to_the_month_make_no_burst(screened, trickle):
    assert screened(trickle() + flood(date_precision="month")).empty


def test_piled_dates_that_pass_for_exact_make_no_burst(screened, trickle):
    """As from "2 years ago", even when one year's guests were all delighted."""
    piled = [review | {"date": f"{review['date'].year}-10-08"} for review in trickle()]
    assert screened([review | ({"rating": 5} if review["date"] > "2024" else {}) for review in piled]).empty


def test_a_pile_that_every_venue_has_is_no_burst(screened, trickle):
    elsewhere = [review | {"date": "2023-06-05"} for review in trickle("b", 300)]
    evidence = screened(trickle() + flood(8) + elsewhere + trickle("c", 20))
    assert evidence.empty

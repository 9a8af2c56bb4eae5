"""A restaurant against its own guests, and what may be said of it, in towns where the answer is planted."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from dashboard.wording import personality as wording
from engine.insights.personality import profiles
from engine.insights.personality.own_guests import venue_against_guests
from engine.personality.other_guests import other_guest_profiles
from engine.personality.profiles import find_fans, venue_profiles
from engine.personality.settings import PersonalitySettings
from engine.personality.traits import TRAITS

VENUES, GUESTS = 30, 60


class Town:
    """Each guest reviews their own venue, half of them as fans, and if `returning` another place too.

    A venue's `voice` is in every review of it. Its fans are of the kind `fans`, and its other guests of `others`.
    """

    def __init__(self, *, voice=0.0, fans=0.0, others=0.0, returning=True):
        rng, n = np.random.default_rng(0), VENUES * GUESTS
        self.kinds, venue, is_fan = rng.normal(size=(VENUES, 9)), np.arange(n) // GUESTS, np.arange(n) % 2 == 0
        person = np.where(is_fan, fans, others)[:, None] * self.kinds[venue] + rng.normal(size=(n, 9))
        visits = [(venue.astype(str), np.where(is_fan, 5.0, 3.0), person + voice * self.kinds[venue])]
        visits += [("away", 3.0, person)] * returning
        reviews = pd.concat(
            pd.DataFrame((scores + rng.normal(size=(n, 9))) / 10, columns=list(TRAITS)).assign(
                user_id=np.arange(n).astype(str), venue_id=at, rating=stars, words=80, date=pd.NaT, helpful=np.nan
            )
            for at, stars, scores in visits
        ).reset_index(drop=True)
        scored = venue_profiles(find_fans(reviews, PersonalitySettings(), min_words=100), min_words=100, seed=0)
        self._connection = duckdb.connect()
        for name, table in {
            "review_personality": reviews,
            "venue_personality": scored.table,
            "guest_personality": other_guest_profiles(reviews, min_words=100, seed=0),
            "personality_reliability": scored.reliability.assign(level="venue"),
        }.items():
            self._connection.from_df(table).create(name)

    def query(self, sql, **parameters):
        return self._connection.execute(sql, parameters).df()

    def likenesses(self):
        return [venue_against_guests(self, str(venue)) for venue in range(8)]


@pytest.mark.parametrize("sign", [1, -1])
def test_congruence_has_the_planted_sign(sign):
    town = Town(fans=1, others=sign)
    for found in town.likenesses():
        assert found.elsewhere and found.side == sign and sign * found.congruence > 0.7
        assert found.low < found.congruence < found.high
        assert found.sides.any() == (sign < 0)
    assert found.sides[TRAITS[town.kinds[7].argmax()]] == (sign < 0)


def test_neither_shared_reviews_nor_a_shared_subject_make_a_restaurant_like_its_guests():
    found = Town(voice=1, fans=1).likenesses()
    assert not any(each.side for each in found) and all(each.low < 0 < each.high for each in found)


def test_guests_who_wrote_nothing_else_are_said_only_to_write_alike():
    found = Town(voice=1, returning=False).likenesses()[0]
    assert wording.congruence_title(found, list(TRAITS)) == "Its other guests write of it much as its fans do"


@pytest.mark.parametrize(
    ("reliability", "title"),
    [
        (0.8, "Its fans sound quieter"),
        (0.1, "Profiles in these reviews are mostly noise"),
        (None, "Its fans may sound quieter"),
    ],
)
def test_fans_are_said_to_sound_different_only_where_that_is_reliable(demo, monkeypatch, reliability, title):
    venues = profiles.venue_profiles(demo).iloc[:6].assign(cuisine=None)
    traits = venues.filter(regex="^(mbti|big5|brand)_").columns
    venues[traits] = (
        0.5 + 0.01 * (traits.str.endswith("_high").astype(int) - traits.str.endswith("_low")) + 0 * venues[traits]
    )
    venues.loc[venues.index[0], venues.filter(like="brand_excitement").columns] -= 0.1
    measured = profiles.reliability(demo, "venue").assign(reliability=reliability).dropna()
    monkeypatch.setattr(profiles, "venue_profiles", lambda _: venues)
    monkeypatch.setattr(profiles, "reliability", lambda *_: measured)
    sides = profiles.venue_against_peers(demo, venues.index[0]).traits["side"]
    assert sides.any() == (reliability != 0.1)
    assert wording.against_peers(sides, sides.abs(), profiles.reliable_traits(demo, "venue")) == title

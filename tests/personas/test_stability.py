"""Personas outlast added reviews, and are spoken of only where they mean something."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine.insights.findings import findings
from engine.insights.personas import audiences
from engine.insights.personas.portraits import cards, sizes
from engine.insights.personas.structure import Doubt, clear_personas, doubt_about
from engine.recommenders.personas import typed_names
from engine.recommenders.personas.documents import as_documents
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.personas.trial import held_out_trial

PERSONAS_ALONE = ("tokens", "recommenders")


def town(loyalty, *, regulars=600, others=0, seed=0):
    """user_id, venue_id, rating. A regular has one of four tastes, and keeps to its ten venues with this chance."""
    rng = np.random.default_rng(seed)
    guests = np.r_[np.arange(regulars).repeat(4), regulars + np.arange(others)]
    tastes = np.where(rng.random(len(guests)) < loyalty, guests % 4, rng.integers(4, size=len(guests)))
    visits = pd.DataFrame({"user_id": guests, "venue_id": 10 * tastes + rng.integers(10, size=len(guests))})
    return visits.drop_duplicates().assign(rating=lambda kept: rng.integers(3, 6, len(kept)))


def named(visits):
    return visits.assign(
        user_id="guest " + visits["user_id"].astype(str), venue_id="v" + visits["venue_id"].astype(str)
    )


@pytest.mark.parametrize(
    ("visits", "doubt"),
    [(town(0.8), None), (town(0), Doubt.CHANCE), (town(0.8, regulars=200, others=3_800), Doubt.FEW_RETURN)],
)
def test_the_trial_tells_tastes_from_chance_and_from_guests_who_came_once(visits, doubt):
    histories = [dict(zip(own["venue_id"], own["rating"], strict=True)) for _, own in visits.groupby("user_id")]
    assert doubt_about(held_out_trial(as_documents(histories, 40), PersonaSettings(), seed=0)) == doubt


def test_guests_without_tastes_are_offered_nowhere_as_personas(analyse, show):
    analysis = analyse(named(town(0)), skip=PERSONAS_ALONE)
    assert not cards(analysis) and not clear_personas(analysis)
    assert not any(audiences.audience(analysis, venue)["side"].any() for venue in ("v0", "v15"))
    assert "personas" not in [finding.kind for finding in findings(analysis)]
    app = show(analysis, "personas")
    assert "no kinds of guest" in app.markdown[0].value and "Who they are" not in [tab.label for tab in app.tabs]


def test_additions_and_a_refit_keep_the_guests_numbers_and_names(analyse, tmp_path):
    """Nine personas cut four tastes at random, so that a fresh fit would land elsewhere."""
    strangers = pd.DataFrame({"user_id": np.r_[0:60, 1000:1300], "venue_id": 99, "rating": 4})
    both = pd.DataFrame({"user_id": np.arange(2000, 2080), "venue_id": 1, "rating": [5, 1, 5, 5] * 20})
    strangers = pd.concat([strangers, both, both.assign(venue_id=10 + both["user_id"] % 7, rating=3)])
    size = {"personas": {"topics": 9, "count": 9}}
    analysis = analyse(named(pd.concat([town(0.8), strangers])), skip=PERSONAS_ALONE, recommenders=size)
    typed_names.rename(analysis, analysis.edits, 3, "Ours")

    # Nearly all of its reviews come from one persona, but only because they placed their writers there.
    placed = analysis.query("SELECT persona FROM kept JOIN guest_personas USING (user_id) WHERE venue_id = 'v99'")
    assert placed.value_counts(normalize=True).max() > 0.8
    assert not audiences.audience(analysis, "v99")["side"].any() and audiences.audience(analysis, "v0")["side"].any()

    # The stars at v1 decide the persona of those with one other review. Yet no persona is let down.
    verdicts = audiences.verdicts(analysis, "v1")
    assert len(verdicts) > 1 and not (verdicts["side"] < 0).any()

    def state():
        return analysis.table("guest_personas").set_index("user_id")["persona"], sizes(analysis).set_index("persona")

    before, names = state()
    added = pd.DataFrame({"user_id": [0, 4, 8, 12, 5000], "venue_id": 77, "rating": 5})
    named(added).to_csv(tmp_path / "added.csv", index=False)
    engine.add_reviews(engine.read_reviews([tmp_path / "added.csv"]), analysis.root, anyway=True)
    after, later = state()
    assert (after[before.index] != before).sum() <= 4 and later["name"].to_dict() == names["name"].to_dict()
    assert after["guest 5000"] in after[["guest 0", "guest 4", "guest 8", "guest 12"]].tolist()

    engine.update(analysis.root, refit=True)
    (after, later), regulars = state(), [f"guest {number}" for number in range(600)]
    assert (after[regulars] != before[regulars]).mean() < 0.1 and later["name"][3] == "Ours"

"""Recorded actions, and the method behind their verdicts."""

from datetime import date

import numpy as np
import pytest

import engine
from engine.analysis import additions
from engine.insights.actions.effect import Count, Counts, effect
from engine.insights.chance import rate_ratio_range
from engine.insights.reviews.search import count_found
from sample_data import stories

FIXED = stories.FIXED_VENUE
TRIALS = 200


def simulated(rate, monthly, *, spike=0, after=1.0, history=36, market=1.0):
    """Own and others' counts in which nothing changes, until the rate is multiplied by `after`.

    With `spike`, only those whose last months were, by chance, over two standard errors too high.
    """
    random = np.random.default_rng(0)
    months = random.binomial(monthly, rate, (TRIALS * (100 if spike else 1), 36))
    if spike:
        mean = spike * monthly * rate
        months = months[months[:, -spike:].sum(axis=1) > mean + 2 * np.sqrt(mean * (1 - rate))][:TRIALS]
    for counts in months:
        parts = (counts[36 - history : 24], counts[24:33], counts[33:])
        own = [Count(part.sum(), monthly * len(part)) for part in parts]
        others = [Count(random.binomial(300 * n, rate), 300 * n) for n in (24, 9, 3)]
        yield (
            Counts(*own, Count(random.binomial(12 * monthly, rate * after), 12 * monthly)),
            Counts(*others, Count(random.binomial(3600, rate * market), 3600)) if market else Counts(),
        )


def share_of(outcome, trials):
    return np.mean([effect(own, others, closed=True).outcome == outcome for own, others in trials])


@pytest.mark.parametrize("spike", [1, 3, 12])
@pytest.mark.parametrize(("history", "market"), [(36, 1), (12, 1), (36, 0), (12, 0)])
def test_an_action_after_a_chance_spike_seldom_works(spike, history, market):
    assert share_of("worked", simulated(0.15, 30, spike=spike, history=history, market=market)) <= 0.05


def test_a_plain_comparison_would_be_fooled_by_those_spikes():
    fooled = [rate_ratio_range(*own.after, *own.before)[1] < 1 for own, _ in simulated(0.15, 30, spike=12)]
    assert np.mean(fooled) > 0.2


@pytest.mark.parametrize("spike", [0, 3])
def test_a_real_halving_is_found(spike):
    assert share_of("worked", simulated(0.2, 40, spike=spike, after=0.5)) >= 0.8


def test_what_happens_everywhere_or_only_elsewhere_is_not_the_actions_doing():
    assert share_of("worked", simulated(0.2, 40, after=0.5, market=0.5)) <= 0.05
    assert share_of("worked", simulated(0.2, 40, market=2)) <= 0.05
    assert share_of("worse", simulated(0.2, 40, after=2, market=2)) <= 0.05
    assert share_of("worse", simulated(0.2, 40, after=2)) >= 0.8


@pytest.mark.parametrize("rate", [0.05, 0.5])
def test_the_range_of_a_ratio_holds_it_19_times_in_20(rate):
    random = np.random.default_rng(0)
    counts = zip(random.binomial(200, rate / 2, 2000), random.binomial(300, rate, 2000), strict=True)
    low, high = np.transpose([rate_ratio_range(after, 200, before, 300) for after, before in counts])
    assert np.mean((low < 0.5) & (high > 0.5)) == pytest.approx(0.95, abs=0.02)


def test_the_reviews_that_are_said_to_be_needed_do_settle_it():
    before = (Count(120, 600), Count(45, 225), Count(15, 75))
    needed = effect(Counts(*before), Counts()).needed
    outcomes = [effect(Counts(*before, Count(0.1 * n, n)), Counts()).outcome for n in (needed // 2, needed)]
    assert outcomes == ["early", "worked"]


def test_the_demos_fix_worked_whatever_the_filters_and_its_evidence_is_what_was_counted(demo_copy, show):
    action = demo_copy.record_action(FIXED.name.lower(), "Too loud", stories.FIXED_ON.isoformat(), "Soundproofing")
    verdict = demo_copy.verdict(action)
    assert verdict.effect.outcome == "worked"
    assert verdict.effect.low < verdict.effect.ratio < verdict.effect.high
    for period, count in ((verdict.before, verdict.own.before), (verdict.after, verdict.own.after)):
        assert count_found(demo_copy, verdict.evidence(period))[0] == count.complaints
    only = engine.Filter(first_day="2026-01-01", venue_ids=(FIXED.venue_id,))
    assert engine.open_analysis(demo_copy.root, only).verdict(action) == verdict
    page = show(demo_copy, "changes", tab="actions")
    assert any("It worked: too loud at Cantina Marisol" in each.value for each in page.markdown)

    ahead = demo_copy.verdict(demo_copy.record_action(stories.SLOW_VENUE.venue_id, "wait_food", "2031-01-01"))
    assert (ahead.after, ahead.effect.outcome, ahead.before.last) == (None, "early", stories.LAST_DAY)
    assert ahead.effect.needed > 0


def test_an_action_is_recorded_once_follows_a_merge_and_is_checked(demo_copy):
    known = len(demo_copy.actions)
    first = demo_copy.record_action("v07", "rude", date(2026, 5, 1), "Training")
    assert demo_copy.record_action("v07", "rude", "2026-05-01") == first
    additions.merge_venues(demo_copy.root, "v07", "v08")
    (moved,) = (each for each in demo_copy.actions if each.point == "rude")
    assert (moved.venue_id, moved.note) == ("v08", "Training")
    demo_copy.remove_action(moved)
    for venue, point, day, words in (
        ("Nowhere", "rude", "2026-05-01", "No restaurant"),
        ("v08", "staff_good", "2026-05-01", "not a complaint"),
        ("v08", "rude", "01/05/2026", "must be a date"),
    ):
        with pytest.raises(engine.UserError, match=words):
            demo_copy.record_action(venue, point, day)
    assert len(demo_copy.actions) == known

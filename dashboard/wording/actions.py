"""An action's verdict in plain sentences, for pages and reports."""

import math

from dashboard.wording import counted
from engine.insights.actions.effect import Count
from engine.insights.actions.verdicts import Verdict

_MOST_TIMES = 10
OUTCOMES = {
    "worked": "It worked",
    "eased": "Better, but not proven",
    "worse": "It got worse",
    "unchanged": "No sign that it worked",
    "early": "Too early to tell",
    "too_few": "Too few complaints to tell",
}


def headline(verdict: Verdict) -> str:
    return OUTCOMES[verdict.effect.outcome]


def before_and_after(verdict: Verdict) -> str:
    """The plain counts, here and elsewhere."""
    own, others = verdict.own, verdict.others
    if not own.before.reviews:
        return "No review from before it has words and a date exact enough."
    if not own.after.reviews:
        return f"Before, it came up in {_of(own.before)}. No review can be placed after it yet."
    sentence = f"It came up in {_of(own.before)} before, and in {_of(own.after)} after."
    if others.before.reviews and others.after.reviews:
        sentence += (
            f" At the other restaurants it went from {share(others.before.share)} to {share(others.after.share)}."
        )
    return sentence


def reasoning(verdict: Verdict) -> str:
    """What follows from the counts, and what is still needed."""
    found, own = verdict.effect, verdict.own
    sentences = []
    if own.after.reviews and not math.isnan(found.ratio):
        expected = "what could be expected without the action"
        if found.ratio != 1:
            than = "as" if found.ratio >= 2 else "than"
            expected = f"{_relative(found.ratio)} {than} the {share(found.expected)} to be expected without the action"
        sentences.append(f"The share after is {expected} (95% range: {_range(found.low, found.high)}).")
    if found.outcome == "eased":
        sentences.append("A bad spell often passes by itself, so the fall may not be the action's doing.")
    if found.outcome == "unchanged":
        sentences.append("A fall by half can be ruled out.")
    if found.needed:
        sentences.append(f"If complaints have halved, it takes about {counted(found.needed, 'more review')} to show.")
    elif found.outcome == "too_few" and own.before.reviews:
        sentences.append("With so few, even a fall by half would not stand out from chance.")
    return " ".join(sentences)


def dates(verdict: Verdict) -> str:
    return f"Before: {verdict.before}." + (f" After: {verdict.after}." if verdict.own.after.reviews else "")


def share(value: float) -> str:
    return f"{value:.1%}" if 0 < value < 0.1 else f"{value:.0%}"


def _of(count: Count) -> str:
    return f"{count.complaints:,.0f} of {counted(count.reviews, 'review')} ({share(count.share)})"


def _relative(ratio: float) -> str:
    if ratio >= 2:
        return f"{ratio:,.1f} times as high"
    return f"{abs(ratio - 1):.0%} {'lower' if ratio < 1 else 'higher'}"


def _range(low: float, high: float) -> str:
    return f"{_relative(low)} to {_relative(high) if high < _MOST_TIMES else 'far higher'}"

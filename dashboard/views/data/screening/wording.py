"""Each case of the screening, in words."""

from typing import Any

from dashboard.wording import counted, day, plain
from engine.ingest.screening.evidence import BURST, PARTISAN, REPEATED_TEXT, SHARED_TEXT

RULE_NAMES = {
    REPEATED_TEXT: "Pasted at several restaurants",
    PARTISAN: "Praises one, attacks another",
    SHARED_TEXT: "Shared between accounts",
    BURST: "Burst of ratings",
}
VENUES_NAMED = 3


def describe(case: Any) -> tuple[str, str]:
    """A title and an explanation, in Markdown, for a row of `engine.insights.reviews.screening.cases`."""
    return {REPEATED_TEXT: _repeated, PARTISAN: _partisan, SHARED_TEXT: _shared, BURST: _burst}[case.rule](case)


def _repeated(case: Any) -> tuple[str, str]:
    verdict = (
        "It is praise, and too long to be a habitual phrase."
        if case.clear
        else "That may be habit, a complaint to a whole chain, or a review first posted in the wrong place."
    )
    return (
        f"{plain(case.reviewer)} pasted the same text at {case.n_venues} restaurants",
        f"It appears, word for word or nearly, at {_venues(case)}. {verdict}",
    )


def _partisan(case: Any) -> tuple[str, str]:
    praised, attacked = map(plain, case.venues)
    chance = "p < 0.001" if case.p_value < 0.001 else f"p = {case.p_value:.3f}"
    verdict = "" if case.clear else " With only two visits to compare, it may be honest."
    return (
        f"{plain(case.reviewer)} keeps praising {praised} and attacking {attacked}",
        f"Over {case.n_reviews} reviews they gave one {case.most_stars:.1f} stars on average and the other "
        f"{case.fewest_stars:.1f}, a gap too steady for chance (paired t-test, {chance}).{verdict}",
    )


def _shared(case: Any) -> tuple[str, str]:
    verdict = (
        "Several accounts with little other history point to one author."
        if case.clear
        else "It may be one person with a second account, a couple, or a sentence that the site suggested."
    )
    first = " The account that posted first is not a suspect." if len(case.suspects) < case.n_accounts else ""
    return (
        f"{case.n_accounts:,} accounts posted the same words",
        f"They appear, word for word or nearly, at {_venues(case)}. {verdict}{first}",
    )


def _burst(case: Any) -> tuple[str, str]:
    days = (case.last_day.normalize() - case.first_day.normalize()).days + 1
    usual = "fewer than one" if case.usual < 1 else f"about {case.usual:.0f}"
    return (
        f"{plain(case.venues[0])} got {case.n_reviews:,} {case.most_stars:.0f}-star ratings from one-review accounts "
        f"in {counted(days, 'day')}",
        f"They began on {day(case.first_day)}, where {usual} would be usual. It may be a campaign, but a mention in "
        "the press or a real incident looks the same.",
    )


def _venues(case: Any) -> str:
    names = [plain(name) for name in case.venues[:VENUES_NAMED]]
    if case.n_venues > VENUES_NAMED:
        names.append(f"{case.n_venues - VENUES_NAMED:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

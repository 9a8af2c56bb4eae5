"""The comparison's verdicts in words, for the page and for the command. Markdown without users' text."""

from collections.abc import Sequence

from dashboard.wording import counted
from engine.insights.recommenders.comparison import TITLES, Shortcuts, Verdict

NAMED_TIES = 2


def lists_sentence(found: Verdict) -> str:
    if not found.beats_baseline:
        return "**No model makes clearly better lists than showing everyone the most popular venues.**"
    gain = f"scoring {found.value / found.baseline_value:.1f} times as high as" if found.baseline_value else "ahead of"
    return f"**{TITLES[found.best]} makes the best lists**{_ties(found)}, {gain} a list of the most popular venues."


def stars_sentence(found: Verdict) -> str:
    if not found.beats_baseline:
        return "**No model forecasts stars clearly better than the plain average.**"
    return (
        f"**{TITLES[found.best]} forecasts stars best**{_ties(found)}: it misses by about {found.value:.2f} stars, "
        f"against {found.baseline_value:.2f} for the plain average."
    )


def shortcuts_sentence(found: Shortcuts) -> str:
    file, others, parts = found.file, counted(len(found.deferred), "model"), []
    if found.deferred and file.thin:
        parts.append(
            f"{1 - file.returning / file.guests:.0%} of the guests reviewed only one restaurant. That leaves too "
            f"little for the {others} that learn tastes from where else a guest went, so they were left out."
        )
    if found.sample:
        reviews, venues = found.sample
        parts.append(
            f"The models were compared on {reviews:,} of the {file.reviews:,} reviews, at "
            f"{counted(venues, 'restaurant')} that share guests. The default forecasts and lists learn from all."
        )
    return " ".join(parts)


def text_sentence(groups: dict[str, list[str]]) -> str:
    """Did personality, dishes, topics or themes help on this data?"""
    if not groups:
        return "The hybrid had no text features to try"
    outcomes = {"better": "helped", "tie": "made no clear difference", "worse": "made it worse"}
    parts = [f"{_listed(groups[verdict])} {outcome}" for verdict, outcome in outcomes.items() if verdict in groups]
    return "Did the text help the forecast? " + "; ".join(parts).capitalize()


def _ties(found: Verdict) -> str:
    names = [TITLES[name] for name in found.ties]
    if len(names) > NAMED_TIES + 1:
        names[NAMED_TIES:] = [f"{len(names) - NAMED_TIES} others"]
    return f" (a tie with {_listed(names)})" if names else ""


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

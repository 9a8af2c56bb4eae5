"""A restaurant's personality in words. `reliable` is what `reliable_traits` gives: a sentence is as sure as that."""

import pandas as pd

from engine.insights.personality.own_guests import Likeness
from engine.personality.traits import POLES

_COMPARATIVES = {"quiet": "quieter", "lively": "livelier", "warm": "warmer", "calm": "calmer"}


def against_peers(sides: pd.Series, strength: pd.Series, reliable: list[str] | None) -> str:
    if reliable == []:
        return "Profiles in these reviews are mostly noise"
    if ends := _ends(sides, strength):
        return f"Its fans {'sound' if reliable else 'may sound'} {ends}"
    return "No clear difference from its peers' fans"


def congruence_title(found: Likeness, reliable: list[str] | None) -> str:
    if reliable == []:
        return "Too noisy to say whether it is like its guests"
    if not found.side:
        return "No clear likeness to its own guests"
    if found.elsewhere:
        return f"It {'is' if reliable else 'may be'} {'like' if found.side > 0 else 'unlike'} its own guests"
    how = "much as" if found.side > 0 else "otherwise than"
    return f"Its other guests {'' if reliable else 'may '}write of it {how} its fans do"


def congruence_sentences(found: Likeness, reliable: list[str] | None) -> str:
    sentences = [f"Congruence: **{found.congruence:+.2f}** ({found.low:+.2f} to {found.high:+.2f})."]
    if not found.elsewhere:
        sentences.append("Few of them reviewed elsewhere, and describing the same place makes people sound alike.")
    width = found.venue["high"] - found.venue["low"] + found.guests["high"] - found.guests["low"]
    if ends := _ends(found.sides, (found.venue["score"] - found.guests["score"]).abs() / width):
        sentences.append(f"It {'sounds' if reliable else 'may sound'} {ends} than its guests.")
    else:
        sentences.append("No trait differs clearly.")
    return " ".join(sentences)


def _ends(sides: pd.Series, strength: pd.Series) -> str:
    """The two strongest of the traits that have a side, as in "quieter and more sincere"."""
    poles = (POLES[t].high if sides[t] > 0 else POLES[t].low for t in strength[sides != 0].nlargest(2).index)
    return " and ".join(_COMPARATIVES.get(pole, f"more {pole}") for pole in poles)

"""The form that Google Maps shows under a review, which scrapers copy as part of its text.

"Service: Dine in  Meal type: Dinner  Food: 5  Service: 4  Atmosphere: 5" is not something that the guest wrote.
"""

import re
from typing import NamedTuple

from engine.ingest.values.words import PAGE_WORDS

_WORDS = PAGE_WORDS["details"]
_ROLES = {label: role for role, labels in _WORDS["scores"].items() for label in labels}


def _either(labels: list[str]) -> str:
    return "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))


_SCORED, _TELLING = _either([*_ROLES]), _either(_WORDS["telling"])
HAS_DETAILS = rf"(?:{_SCORED})(?: ?[:：]\s*[1-5]|:  |\n)|{_TELLING}"
_LABEL = re.compile(rf"({_either([*_ROLES, *_WORDS['telling'], *_WORDS['others']])})(?: ?[:：]\s*|\s*\n|\s\s+)")
_SCORE = re.compile(r"([1-5])(?:[.,]0)?(?: ?/ ?5)?")
_OWN_SCORE = re.compile(r": ?\d(?:\.\d)?/5[^\n:]*\s*$")  # "Music: 5/5" just before: the list is the guest's
_BETWEEN = " \t\n|·•,;"
_LONGEST_ANSWER = 300


class Split(NamedTuple):
    """What the guest wrote, the `block` that followed it, and the block's `scores` by role."""

    text: str
    block: str | None
    scores: dict[str, float]


def split_details(text: str) -> Split:
    """The block is the longest run of labels and answers that reaches the end of the text."""
    labels = list(_LABEL.finditer(text))
    start, stop, scores, telling, sure = len(text), len(text), {}, 0, False
    for label in reversed(labels):
        answer = text[label.end() : stop].strip(_BETWEEN).removesuffix("…").strip()
        if score := label[1] in _ROLES and _SCORE.fullmatch(answer):
            scores[_ROLES[label[1]]] = float(score[1])
        elif len(answer) > _LONGEST_ANSWER or (label[1] in _ROLES and answer.casefold() not in _WORDS["services"]):
            break
        stop, telling = label.start(), telling + (label[1] in _WORDS["telling"])
        set_off = not text[:stop].strip() or text[:stop].endswith(("\n", "  "))
        # A guest who writes "Recommended dishes: pho" does so in a sentence, or at least with one space.
        googles = label[1] in _WORDS["telling"] and set_off and label[0][-2:] != ": "
        googles = googles or (label[1] in _ROLES and not score and set_off)  # "Service: Dine in"
        sure = sure or googles or telling > 1 or len(scores) > 1 or bool(scores and (set_off or telling))
        start = stop if sure else start
    if not sure or _OWN_SCORE.search(text[max(0, start - 80) : start]):
        return Split(text, None, {})
    return Split(text[:start].rstrip(" \t\n|·•"), text[start:], scores)

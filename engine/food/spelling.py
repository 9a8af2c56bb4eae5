"""The ways one name gets written."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.text.lang import without_accents

_HAN = re.compile("[\u4e00-\u9fff]+")
_SHORTEST_SLIP = 5  # letters; shorter words are too often one edit apart
_LONGEST_CUT_NAME = 6  # a name of n characters can be cut in 2 ** (n - 1) ways


def is_chinese(name: str) -> bool:
    return bool(_HAN.fullmatch(name))


def tidy(name: str) -> str:
    """A name as it is stored: lower case, single spaces, straight apostrophes."""
    return " ".join(unicodedata.normalize("NFC", name).lower().replace("’", "'").split())


def variants(name: str) -> list[str]:
    """The name first, then the same with hyphens, run together, with "&" for "and", and without accents."""
    forms = [name, name.replace(" ", "-"), name.replace(" ", "-", 1), name.replace("-", " ")]
    if name.count(" ") == 1 and name.replace(" ", "").isalpha():
        forms.append(name.replace(" ", ""))
    for joint in (" and ", " & "):
        if joint in name:
            forms += [name.replace(joint, other) for other in (" and ", " & ", " n ", " 'n' ", " n' ", "-n-", " + ")]
    return list(dict.fromkeys(forms if name.isascii() else [*forms, *map(without_accents, forms)]))


def plurals(name: str) -> list[str]:
    """The plurals that guests write, the greengrocer's apostrophe included."""
    if (
        not name[-1].isalpha()
        or (not name.isascii() and is_chinese(name[-1]))
        or (name.endswith("s") and not name.endswith("ss"))
    ):
        return []
    if name.endswith(("ss", "x", "ch", "sh")):
        return [f"{name}es"]
    if name[-1] == "y" and name[-2:-1] not in "aeiou":
        return [f"{name[:-1]}ies", f"{name}s"]
    return [f"{name}s", f"{name}es", f"{name}'s"] if name.endswith("o") else [f"{name}s", f"{name}'s"]


@lru_cache(maxsize=10_000)
def singulars(name: str) -> tuple[str, ...]:
    """What the name could be the plural of."""
    stems = (name[:-1], name[:-2], f"{name[:-3]}y") if name.endswith("s") else ()
    return tuple(stem for stem in stems if len(stem) > 2 and name in plurals(stem))


def cuts(name: str) -> list[tuple[str, ...]]:
    """Every way the segmenter could cut a Chinese name, which depends on the characters around it."""
    inner = range(1, len(name)) if len(name) <= _LONGEST_CUT_NAME else range(0)
    choices = (points for count in range(len(inner) + 1) for points in itertools.combinations(inner, count))
    return [tuple(name[a:b] for a, b in itertools.pairwise((0, *points, len(name)))) for points in choices]


class Speller:
    """Finds the known spelling that a word is a slip for."""

    def __init__(self, known: Iterable[str]) -> None:
        self._by_initial: defaultdict[str, list[str]] = defaultdict(list)
        for spelling in sorted(known):
            self.add(spelling)

    def add(self, spelling: str) -> None:
        if len(spelling) >= _SHORTEST_SLIP:
            self._by_initial[spelling[0]].append(spelling)

    def intended(self, word: str, *, most_edits: int = 2) -> str | None:
        """The closest with the same initial, one edit away; two are forgiven in a long word that starts right."""
        if len(word) < _SHORTEST_SLIP:
            return None
        plain = without_accents(word)
        close = process.extract(plain, self._by_initial[plain[0]], scorer=OSA.distance, score_cutoff=most_edits)
        return next((known for known, edits, _ in close if _is_slip(plain, known, edits)), None)


def _is_slip(word: str, known: str, edits: float) -> bool:
    if edits == 2:
        return len(word) >= 8 and word[:2] == known[:2]
    # One changed letter in five makes another word more often than a slip: mandi, mandu.
    return not (len(word) == len(known) == _SHORTEST_SLIP and sorted(word) != sorted(known))

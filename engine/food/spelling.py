"""The ways one name gets written."""

import itertools
import re
import unicodedata
from collections.abc import Collection

from rapidfuzz import process
from rapidfuzz.distance import OSA

_HAN = re.compile("[\u4e00-\u9fff]+")
_LONGEST_CUT_NAME = 6  # a name of n characters can be cut in 2 ** (n - 1) ways


def is_chinese(name: str) -> bool:
    return bool(_HAN.fullmatch(name))


def tidy(name: str) -> str:
    """A name as it is stored: lower case, single spaces, straight apostrophes."""
    return " ".join(unicodedata.normalize("NFC", name).lower().replace("’", "'").split())


def without_accents(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", name) if not unicodedata.combining(letter))


def variants(name: str) -> list[str]:
    """The name first, then the same with hyphens, run together, with "&" for "and", and without accents."""
    forms = [name]
    if " " in name:
        forms.append(name.replace(" ", "-"))
        forms += [name.replace(" ", "")] if name.count(" ") == 1 and name.replace(" ", "").isalpha() else []
    if "-" in name:
        forms.append(name.replace("-", " "))
    for joint in (" and ", " & "):
        if joint in name:
            forms += [name.replace(joint, other) for other in (" and ", " & ", " n ", " 'n' ", " n' ", "-n-", " + ")]
    return list(dict.fromkeys([*forms, *map(without_accents, forms)]))


def plurals(name: str) -> list[str]:
    """The plurals that guests write, the greengrocer's apostrophe included."""
    if not name[-1].isalpha() or is_chinese(name[-1]) or (name.endswith("s") and not name.endswith("ss")):
        return []
    if name.endswith(("ss", "x", "ch", "sh")):
        return [f"{name}es"]
    if re.search("[^aeiou]y$", name):
        return [f"{name[:-1]}ies", f"{name}s"]
    return [f"{name}s", f"{name}es", f"{name}'s"] if name.endswith("o") else [f"{name}s", f"{name}'s"]


def singulars(name: str) -> list[str]:
    """What the name could be the plural of."""
    stems = (name[:-1], name[:-2], f"{name[:-3]}y")
    return [stem for stem in stems if len(stem) > 2 and name in plurals(stem)]


def cuts(name: str) -> list[tuple[str, ...]]:
    """Every way the segmenter could cut a Chinese name, which depends on the characters around it."""
    inner = range(1, len(name)) if len(name) <= _LONGEST_CUT_NAME else range(0)
    choices = (points for count in range(len(inner) + 1) for points in itertools.combinations(inner, count))
    return [tuple(name[a:b] for a, b in itertools.pairwise((0, *points, len(name)))) for points in choices]


def intended(word: str, known: Collection[str]) -> str | None:
    """The known spelling that `word` is a slip for: one edit away, or two in a long word, with the same initial."""
    if len(word) < 5:
        return None
    plain = without_accents(word)
    alike = [spelling for spelling in known if spelling[0] == plain[0] and len(spelling) >= 5]
    best = process.extractOne(plain, alike, scorer=OSA.distance, score_cutoff=2 if len(word) >= 8 else 1)
    return best[0] if best else None

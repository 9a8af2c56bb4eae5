"""The food vocabulary: entries, the forms they are written in, and the lists of English and Chinese."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from engine.food import spelling
from engine.resources import read_lines, read_toml
from engine.text import lang

ENGLISH, CHINESE = (lang.FOLDER / code / "food" for code in lang.LISTED_LANGUAGES)
CUES = read_toml(ENGLISH / "cues.toml")


class Role(StrEnum):
    """What an entry does in a name. Each role has a list per language; an earlier role wins a shared spelling."""

    NOT_FOOD = "not_food"
    DISH = "dish"
    DRINK = "drink"
    INGREDIENT = "ingredient"
    CONDIMENT = "condiment"
    COURSE = "course"
    MODIFIER = "modifier"
    TAIL = "tail"
    LINK = "link"


FOODS = frozenset({Role.DISH, Role.DRINK, Role.INGREDIENT, Role.CONDIMENT, Role.COURSE})


class Entry(NamedTuple):
    name: str
    family: str
    role: Role
    spellings: tuple[str, ...]

    @property
    def stem(self) -> str:
        """The name before another word: "chips" gives "chip cookie"."""
        singulars = spelling.singulars(self.name)
        return next((stem for stem in self.spellings if stem in singulars), self.name) if singulars else self.name


class Form(NamedTuple):
    """One way to write an entry."""

    written: str | tuple[str, ...]  # text, or the tokens of a Chinese name
    entry: Entry
    plural: bool
    ambiguous: bool


def forms_of(entries: Sequence[Entry], *, ambiguous: Iterable[str] = ()) -> list[Form]:
    """Every form of the entries. Listed spellings come first, so that they win over another entry's derived ones."""
    doubtful = set(ambiguous)
    listed: list[Form] = []
    derived: list[Form] = []
    for entry in entries:
        inflects = entry.role in FOODS or entry.role == Role.TAIL
        for written in entry.spellings:
            form = Form(written, entry, plural=False, ambiguous=written in doubtful)
            listed.append(form)
            if spelling.is_chinese(written):
                derived += [Form(cut, entry, False, form.ambiguous) for cut in spelling.cuts(written)]
                continue
            for variant in spelling.variants(written):
                if variant != written:
                    derived.append(Form(variant, entry, False, form.ambiguous))
                if inflects:
                    derived += [Form(plural, entry, True, form.ambiguous) for plural in spelling.plurals(variant)]
    return listed + derived


@cache
def listed_entries() -> tuple[Entry, ...]:
    lists = ((folder / f"{role}.txt", role) for role in Role for folder in (ENGLISH, CHINESE))
    return tuple(entry for path, role in lists if path.exists() for entry in read_entries(read_lines(path), role))


@cache
def listed_forms() -> tuple[Form, ...]:
    lines = read_lines(ENGLISH / "ambiguous.txt")
    return tuple(forms_of(listed_entries(), ambiguous=(word.strip() for line in lines for word in line.split(","))))


@cache
def ordinary_words() -> frozenset[str]:
    """Frequent English words that are no food."""
    return frozenset(read_lines(lang.FOLDER / "en" / "ordinary_words.txt"))


@cache
def cue(name: str) -> frozenset[str]:
    """The words of one list in `cues.toml`."""
    return frozenset(CUES[name].split())


def read_entries(lines: Iterable[str], role: Role) -> Iterator[Entry]:
    for line in lines:
        family, _, items = line.rpartition(":")
        for item in items.split(","):
            spellings = tuple(item.strip().split("|"))
            yield Entry(spellings[0], family or spellings[0], role, spellings)

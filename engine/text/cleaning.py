"""Cleaning text for topic models: plain, consistently spelt words, and which of them carry content."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.text.lang import LISTED_LANGUAGES, Language, language
from engine.text.tokens import SENTENCE, Tokens

MIN_LETTERS = 3
MIN_KNOWN = 3  # times a spelling must be seen to count as a word
MIN_PART = 20  # times each half of a run-together word must be seen on its own
NAME_CAPITALS = 0.6  # a name is capitalised at least this often inside a sentence

_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]+@\w[\w.-]*\.\w+", re.IGNORECASE)
_REPEATED = re.compile(r"([a-z])\1{2,}")
_CHINESE = re.compile(r"[\u3400-\u9fff]+")
_HANGUL = re.compile(r"[\uac00-\ud7a3]+")  # a syllable can be a word
_JAMO = re.compile(r"[\u3131-\u318e]")  # loose Korean letters, written as smileys
_CLITIC = re.compile(r"(.+?)(n't|'s|'re|'ve|'ll|'d|'m)")


@cache
def rules_for(code: str) -> Language:
    """English and Chinese are cleaned as one, since their scripts keep them apart and Chinese reviews hold both."""
    if code not in LISTED_LANGUAGES:
        return language(code)
    english, chinese = map(language, LISTED_LANGUAGES)
    lists = ("stop_words", "vague", "fillers", "negations")
    return english.model_copy(update={name: getattr(english, name) | getattr(chinese, name) for name in lists})


def word_counts(tokens: Tokens) -> dict[str, int]:
    """How often each spelling occurs, for those seen often enough to be words. `respell` corrects towards them."""
    counts = np.bincount(tokens.ids, minlength=len(tokens.vocabulary)).tolist()
    return {word: n for word, n in zip(tokens.vocabulary, counts, strict=True) if n >= MIN_KNOWN and word.isalpha()}


def respell(word: str, known: Mapping[str, int]) -> list[str]:
    """The plain words for one token: "didn't" is did + not, "sooo" is so, "greatservice" is great + service."""
    english = language("en")
    if word in english.respellings:
        return english.respellings[word].split()
    if "'" in word and (clitic := _CLITIC.fullmatch(word)):
        return [*respell(clitic[1], known), *english.clitics[clitic[2]].split()]
    if not word.isascii() or not word.isalpha():
        return [word]
    if _REPEATED.search(word):
        return [max(_REPEATED.sub(r"\1\1", word), _REPEATED.sub(r"\1", word), key=lambda form: known.get(form, 0))]
    if word not in known:
        halves = [(word[:cut], word[cut:]) for cut in range(4, min(len(word) - 3, 15)) if word[:cut] in known]
        seen = {pair: min(known.get(half, 0) for half in pair) for pair in halves}
        if seen and max(seen.values()) >= MIN_PART:
            return list(max(seen, key=seen.__getitem__))
    return [word]


def clean(tokens: Tokens, known: Mapping[str, int], code: str = "en") -> Tokens:
    """Respell every token and drop web and mail addresses. Words from one token share its character offsets."""
    ids: dict[str, int] = {}
    listed, plain = code in LISTED_LANGUAGES, language(code).plain
    respelt = (respell(word, known) if listed else [plain(word)] for word in tokens.vocabulary)
    spellings = [[ids.setdefault(part, len(ids)) for part in parts] for parts in respelt]
    sizes = np.array([len(parts) for parts in spellings], np.int64)
    parts = np.array([part for parts in spellings for part in parts], np.int32)

    repeats = np.where(_in_address(tokens), 0, sizes[tokens.ids])
    firsts = np.append(0, np.cumsum(repeats))
    source = np.repeat(np.arange(len(tokens)), repeats)
    position = np.arange(len(source)) - firsts[source]
    breaks = np.where(position == 0, tokens.breaks[source], 0).astype(np.uint8)
    offsets = firsts[tokens.offsets]
    breaks[offsets[offsets < len(breaks)]] = SENTENCE
    return replace(
        tokens,
        vocabulary=list(ids),
        ids=parts[(np.cumsum(sizes) - sizes)[tokens.ids[source]] + position],
        starts=tokens.starts[source],
        ends=tokens.ends[source],
        breaks=breaks,
        capitalised=tokens.capitalised[source] & (position == 0),
        offsets=offsets,
    )


def is_content(word: str, code: str = "en") -> bool:
    """False for numbers, punctuation, stop words and very short words."""
    if not word.isalpha() or rules_for(code).is_stop_word(word):
        return False
    if _HANGUL.fullmatch(word):
        return True
    return len(word) >= (2 if is_chinese(word) else MIN_LETTERS) and not _JAMO.search(word)


def is_chinese(word: str) -> bool:
    return bool(_CHINESE.fullmatch(word))


def capitalised_shares(tokens: Tokens) -> dict[str, float]:
    """How often each word has a capital inside a sentence. Names of people and places nearly always do."""
    inside = (tokens.breaks != SENTENCE) & np.roll(tokens.is_word, 1)
    uses = np.bincount(tokens.ids[inside], minlength=len(tokens.vocabulary))
    capitals = np.bincount(tokens.ids[inside & tokens.capitalised], minlength=len(tokens.vocabulary))
    return dict(zip(tokens.vocabulary, (capitals / (uses + 0.5)).tolist(), strict=True))


def _in_address(tokens: Tokens) -> NDArray[np.bool_]:
    inside = np.zeros(len(tokens), bool)
    for index in np.unique(tokens.text_index[tokens.isin(["http", "https", "www", "@"])]):
        own = slice(tokens.offsets[index], tokens.offsets[index + 1])
        for match in _ADDRESS.finditer(tokens.texts[index]):
            inside[own] |= (tokens.ends[own] > match.start()) & (tokens.starts[own] < match.end())
    return inside

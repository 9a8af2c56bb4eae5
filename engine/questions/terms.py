"""A question's words, and which of the reviews' words and points can stand for each."""

from functools import cache
from typing import NamedTuple

import numpy as np
import snowballstemmer
import stopwordsiso
from numpy.typing import NDArray

from engine.questions.embedding import Embedded, embed, spelling_vectors, unit
from engine.questions.index import SearchIndex
from engine.text.lang import FOLDER, language, without_accents
from engine.text.tokens import tokenize

Floats = NDArray[np.float32]

SYNONYM = 0.89  # how well one stands for a word, whose own forms have 1
TELLING = 0.35  # the weight of a word that an answer cannot do without
UNDERSTOOD = 0.55  # the least `known` at which the nearest word is trusted

_MOST_WORDS = 24
_EITHER = frozenset(["or", "ou", "oder", "atau", "или", "或", "或者", "또는"])
_ATTESTED = 5  # sentences, from which a word is understood by its use in these reviews
_SELDOM = 1 / 4000  # of sentences. A few English words turn up in any French file
_EVERYWHERE = 0.15  # a word in this share of sentences tells nothing
_UNRELATED, _ALIKE = 0.7, 0.92  # the likeness of two words
_SAME_WORD = 0.85  # the likeness of two with one stem: "waiting" is "waited", but "business" is not "busy"
_PREFIX = 3  # letters that all forms of a word share
_SHORTLIST = 200
_MEANINGLESS = 0.8  # a word's cosine with the index's `blank`
_LETTERS_A_PIECE = 2  # a word that falls into smaller pieces is in no language that the reader knows


class Term(NamedTuple):
    word: str
    taken_as: str  # the reviews' word that stands in for it, which may be itself
    near: Floats  # (n_terms of the index,): how well each stands for it, from 0 to 1
    weight: float  # how much it tells; 1 for the question's most telling
    known: float  # 1 if the reviews use it, else its likeness to their nearest word
    foreign: bool  # whether the reviews hardly use it
    is_name: bool  # of a dish or a person


def terms_in(index: SearchIndex, question: str, vector: Floats) -> list[Term]:
    """`vector` is the whole question's. Two words with "or" between them are one term."""
    tokens, rules = tokenize([question]), language(index.language)
    words = [rules.plain(word) for word in tokens.words(0, len(tokens)) if word[0].isalnum()][:_MOST_WORDS]
    if not index.word_uses.any():
        return []
    read = embed(words)
    terms: list[Term] = []
    for number, word in enumerate(words):
        if word in _EITHER and 0 < number < len(words) - 1:
            continue
        term = _term(index, word, Embedded(*(each[number] for each in read)), vector)
        if number > 1 and words[number - 1] in _EITHER:
            other = terms.pop()
            term = max(term, other, key=lambda each: each.weight)._replace(near=np.maximum(term.near, other.near))
        terms.append(term)
    most = max([1e-9, *(term.weight for term in terms)])
    return [term._replace(weight=term.weight / most) for term in terms if term.weight >= 0.05 * most]


def _term(index: SearchIndex, word: str, read: Embedded, question: Floats) -> Term:
    uses, alike = index.word_uses, index.likeness(read.vectors)
    forms, known = _same_stem(index, word), 1.0
    if uses[forms].sum() >= _ATTESTED:
        anchor = forms[
            np.argmax(alike[forms] * (uses[forms] > 0) + (index.words[forms] == word) * (uses[forms] >= _ATTESTED))
        ]
    else:  # a rare word, a misspelling or another language's: the reviews' nearest word stands in
        anchor, known = _nearest(index, word, read, alike)
    around = index.likeness_to_word(anchor)
    own = _same_stem(index, index.words[anchor])
    plurals = [each.rstrip("s") == index.words[anchor].rstrip("s") for each in index.words[own]]
    own = own[(around[own] >= _SAME_WORD) | plurals]

    is_name = bool(read.name > 0.5 or index.people[anchor])  # all dishes are talked of alike, as are all waiters
    near = ((around - _UNRELATED) / (_ALIKE - _UNRELATED)).clip(0, 1) ** 2 * (0.3 if is_name else SYNONYM)
    near[own] = 1
    if known < 1:
        near[forms] = 1
    rarity = max(np.log(_EVERYWHERE * (len(index.rows) + 1000) / (uses[own].sum() + 1)), 0.1)
    weight = rarity * max(index.telling[anchor], 0.02) * max(float(read.vectors @ question), 0.1)
    if known < 1 and word in _foreign_stop_words():
        weight *= 0.02 if known < 0.7 else 0.5  # the lists hold some telling words too
    foreign = bool(uses[forms].sum() < max(_ATTESTED, _SELDOM * len(index.rows)))
    points = 0.9 * read.points * (read.points > 0.3)
    near = np.append(near, points).astype(np.float32)
    return Term(word, index.words[anchor], near, float(weight), known, foreign, is_name)


def _nearest(index: SearchIndex, word: str, read: Embedded, alike: Floats) -> tuple[int, float]:
    """The word that stands in for one which the reviews hardly use, and their likeness; 0 if it means nothing."""
    common = np.flatnonzero(index.word_uses >= min(_ATTESTED, index.word_uses.max()))
    close = common[np.argsort(-alike[common], kind="stable")[:_SHORTLIST]]
    likeness = alike[close]
    if read.pieces == 1:
        own, *others = unit(spelling_vectors([word, *index.words[close]]))
        likeness = likeness + 0.4 * unit(others - np.mean(others, axis=0)) @ unit(own - np.mean(others, axis=0))
    scrambled = word.isascii() and len(word) < _LETTERS_A_PIECE * read.pieces
    meaningless = scrambled or read.vectors @ index.blank > _MEANINGLESS
    meaningless |= index.people[close[likeness.argmax()]]  # one name is no stand-in for another
    return int(close[likeness.argmax()]), 0 if meaningless else min(float(likeness.max()), 0.99)


@cache
def _foreign_stop_words() -> set[str]:
    return stopwordsiso.stopwords([folder.name for folder in FOLDER.iterdir()])


def _same_stem(index: SearchIndex, word: str) -> NDArray[np.int64]:
    stemmer = snowballstemmer.stemmer(language(index.language).stemmer or "english")
    near = np.flatnonzero(index.unaccented.str.startswith(without_accents(word)[:_PREFIX]))
    stem = without_accents(stemmer.stemWord(word))
    return near[[without_accents(each) == stem for each in stemmer.stemWords(index.words[near].tolist())]]

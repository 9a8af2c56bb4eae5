"""Which terms a topic model counts: those about the experience, not names, places or dishes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.text.cleaning import NAME_CAPITALS, capitalised_shares, clean, is_chinese, is_content, word_counts
from engine.text.counts import count_matrix
from engine.text.tokens import Tokens, tokenize
from engine.topics.subjects import all_cues
from engine.topics.terms import VAGUE, Terms, common_pairs, read_terms, split_negation

MAX_TERMS = 3000
MIN_REVIEWS = 3
REVIEWS_PER_USE = 2000  # a term must also be in one review of this many
VENUE_NAME_CAPITALS = 0.25  # a word from a venue's name needs fewer capitals to count as a name
MIN_VENUES = 5  # with fewer, a venue's own words cannot be told from its problems
MIN_SPREAD = 0.3


@dataclass(frozen=True)
class Vocabulary:
    terms: list[str]
    spellings: dict[str, int]  # each spelling's term: a plural and its singular share one
    phrases: list[str]
    known: dict[str, int]  # what misspellings are corrected towards

    @classmethod
    def learn(
        cls,
        tokens: Tokens,
        *,
        venues: Iterable[object] | None = None,
        names: Iterable[str] = (),
        dishes: Collection[str] = (),
        unwanted: Collection[str] = (),
        keep_names: bool = False,
    ) -> tuple[Self, sparse.csr_array]:
        """Choose the terms of some reviews; also returns their counts (D, V).

        `venues` gives each review's venue, and `names` the names of venues and cities. `dishes` are left out unless
        they are cues of a subject ("lunch"); `unwanted` words and phrases always are.
        """
        known = word_counts(tokens)
        tokens = clean(tokens, known)
        left_out = VAGUE | set(dishes) | (set() if keep_names else _names(tokens, names))
        cue_stems = {split_negation(cue)[1] for cue in all_cues() if not is_chinese(cue)}

        def usable(word: str) -> bool:
            return is_content(word) and word not in left_out and word not in unwanted

        def wanted(spelling: str) -> bool:
            stem = split_negation(spelling)[1]
            if spelling in unwanted or any(word in unwanted for word in stem.split()):
                return False
            if spelling in all_cues() or spelling.removesuffix("s") in all_cues():
                return True
            return " " in stem or usable(spelling if is_chinese(spelling) and len(stem) < 2 else stem)

        pairs = common_pairs(tokens, lambda word: usable(word) and not is_chinese(word) and word not in cue_stems)
        listed = {cue for cue in cue_stems | set(unwanted) if " " in cue}
        phrases = sorted({*pairs, *listed, *(cue + "s" for cue in listed)})
        found = read_terms(tokens, phrases)
        candidates = cls(*_fold_plurals(found, [wanted(spelling) for spelling in found.spellings]), phrases, known)
        counts = candidates._count(found, tokens)

        is_cue = np.isin(np.arange(counts.shape[1]), candidates.indices(all_cues()))
        reviews = (counts > 0).sum(axis=0)
        keep = reviews >= max(MIN_REVIEWS, tokens.n_texts / REVIEWS_PER_USE)
        if venues is not None and not keep_names:
            keep &= is_cue | (_spread(counts, pd.factorize(pd.Series(venues))[0]) >= MIN_SPREAD)
        chosen = np.flatnonzero(keep)[:MAX_TERMS]
        return candidates._only(chosen), counts[:, chosen]

    def count(self, tokens: Tokens) -> sparse.csr_array:
        """Each text's counts (D, V) of the terms."""
        tokens = clean(tokens, self.known)
        return self._count(read_terms(tokens, self.phrases), tokens)

    def locate(self, tokens: Tokens) -> pd.DataFrame:
        """A row per use of a `term`: `text_index`, `sentence`, and the characters `start` to `stop`."""
        tokens = clean(tokens, self.known)
        found = read_terms(tokens, self.phrases)
        uses = {
            "term": self._terms_of(found),
            "text_index": tokens.text_index[found.first],
            "sentence": tokens.sentence_index[found.first],
            "start": tokens.starts[found.first],
            "stop": tokens.ends[found.stop - 1],
        }
        return pd.DataFrame(uses)[uses["term"] >= 0]

    def indices(self, spellings: Iterable[str]) -> list[int]:
        """The terms of those spellings that the vocabulary holds."""
        return sorted({self.spellings[spelling] for spelling in spellings if spelling in self.spellings})

    def _terms_of(self, found: Terms) -> np.ndarray:
        return np.array([self.spellings.get(spelling, -1) for spelling in found.spellings], np.int64)[found.ids]

    def _count(self, found: Terms, tokens: Tokens) -> sparse.csr_array:
        texts = tokens.text_index[found.first]
        counts = count_matrix(texts, self._terms_of(found), n_texts=tokens.n_texts, n_terms=len(self.terms))
        return sparse.csr_array(counts, dtype=np.float64)

    def _only(self, chosen: np.ndarray) -> Self:
        position = {old: new for new, old in enumerate(chosen.tolist())}
        spellings = {spelling: position[old] for spelling, old in self.spellings.items() if old in position}
        return type(self)([self.terms[old] for old in position], spellings, self.phrases, self.known)


def _names(tokens: Tokens, listed: Iterable[str]) -> set[str]:
    """Words that reviewers capitalise as they do names. Chinese has no capitals, so there the list decides."""
    in_names = set(tokenize(listed).vocabulary)
    return {
        word
        for word, share in capitalised_shares(tokens).items()
        if share >= NAME_CAPITALS or (word in in_names and (share >= VENUE_NAME_CAPITALS or is_chinese(word)))
    }


def _fold_plurals(found: Terms, wanted: list[bool]) -> tuple[list[str], dict[str, int]]:
    """Terms, commonest first and each under its commonest spelling, and the term of every wanted spelling."""
    uses = np.bincount(found.ids, minlength=len(wanted))
    order = sorted(np.flatnonzero(wanted), key=lambda index: (-uses[index], found.spellings[index]))
    terms: list[str] = []
    spellings: dict[str, int] = {}
    for spelling in (found.spellings[index] for index in order):
        twin = next((form for form in (spelling, *_other_numbers(spelling)) if form in spellings), None)
        spellings[spelling] = spellings[twin] if twin else len(terms)
        if not twin:
            terms.append(spelling)
    return terms, spellings


def _other_numbers(word: str) -> tuple[str, ...]:
    """The singulars that a plural may have, or the plural of a singular."""
    if word.endswith("ies"):
        return word[:-3] + "y", word[:-1]
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2], word[:-1]
    if word.endswith(("ss", "sh", "ch", "x")):
        return (word + "es",)
    return (word[:-1],) if word.endswith("s") else (word + "s", word.removesuffix("y") + "ies")


def _spread(counts: sparse.csr_array, venue_codes: np.ndarray) -> np.ndarray:
    """How widely each term is used across venues: 1 if as widely as any word, near 0 if it belongs to a few.

    The chance that two uses share a venue, for words at large over that for the term.
    """
    n_venues = venue_codes.max() + 1
    if n_venues < MIN_VENUES:
        return np.ones(counts.shape[1])
    membership = count_matrix(venue_codes, np.arange(len(venue_codes)), n_texts=n_venues, n_terms=len(venue_codes))
    uses = sparse.csr_array(membership @ (counts > 0), dtype=np.float64)
    totals = uses.sum(axis=0)
    venue_share = np.maximum(uses.sum(axis=1) / max(totals.sum(), 1), 1e-12)
    pairs = (1 / np.maximum(venue_share, 0.01)) @ (uses.power(2) - uses)
    expected = np.sum(venue_share**2 / np.maximum(venue_share, 0.01))
    return expected * totals * (totals - 1) / np.maximum(pairs, 1e-12)

"""Which terms a topic model counts: those about the experience, not names, places or dishes."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.text.cleaning import (
    NAME_CAPITALS,
    capitalised_shares,
    clean,
    is_chinese,
    is_content,
    rules_for,
    word_counts,
)
from engine.text.counts import count_matrix
from engine.text.lang import LISTED_LANGUAGES
from engine.text.tokens import Tokens, tokenize
from engine.topics.glosses import gloss_terms
from engine.topics.subjects import Subject, all_cues, subjects
from engine.topics.terms import Terms, common_pairs, read_terms, split_negation

MAX_TERMS = 3000
MIN_REVIEWS = 3
REVIEWS_PER_USE = 2000  # a term must also be in one review of this many
VENUE_NAME_CAPITALS = 0.25  # a word from a venue's name needs fewer capitals to count as a name
MIN_VENUES = 5  # with fewer, a venue's own words cannot be told from its problems
MIN_SPREAD = 0.3


@dataclass(frozen=True)
class Vocabulary:
    """The terms of one language. Reviews in `others` are counted in these same terms, so no topic is a language."""

    terms: list[str]
    spellings: dict[str, int]  # each spelling's term: a plural and its singular share one
    phrases: list[str]
    known: dict[str, int]  # what misspellings are corrected towards
    language: str = "en"
    glosses: dict[str, list[int]] = field(default_factory=dict)  # the terms that mean each English cue
    others: list["Vocabulary"] = field(default_factory=list)  # their spellings lead to `terms` above

    @classmethod
    def learn(
        cls,
        tokens: Tokens,
        *,
        language: str = "en",
        points: pd.DataFrame | None = None,
        venues: Iterable[object] | None = None,
        names: Iterable[str] = (),
        dishes: Collection[str] = (),
        unwanted: Collection[str] = (),
        keep_names: bool = False,
    ) -> tuple[Self, sparse.csr_array]:
        """Choose the terms of some reviews in one language; also returns their counts (D, V).

        `venues` gives each review's venue, and `names` the names of venues and cities. `dishes` are left out unless
        they are cues of a subject ("lunch"); `unwanted` words and phrases always are. `points` has the reader's
        text_index, cue_start and point, which help to gloss a language that has no cues of its own.
        """
        rules, has_cues = rules_for(language), language in LISTED_LANGUAGES
        known = word_counts(tokens) if has_cues else {}
        tokens = clean(tokens, known, language)
        named = set() if keep_names or rules.capitalises_nouns else _names(tokens, names)
        left_out = rules.vague | set(rules.negations) | set(dishes) | named
        cues = all_cues() if has_cues else frozenset()
        cue_stems = {split_negation(cue, rules)[1] for cue in cues if not is_chinese(cue)}

        def usable(word: str) -> bool:
            return is_content(word, language) and word not in left_out and word not in unwanted

        def wanted(spelling: str) -> bool:
            stem = split_negation(spelling, rules)[1]
            if spelling in unwanted or any(word in unwanted for word in stem.split()):
                return False
            if spelling in cues or spelling.removesuffix("s") in cues:
                return True
            return " " in stem or usable(spelling if is_chinese(spelling) and len(stem) < 2 else stem)

        def twins(spelling: str) -> tuple[str, ...]:
            return (spelling, *_other_numbers(spelling)) if has_cues else (" ".join(map(rules.stem, spelling.split())),)

        def pairable(word: str) -> bool:
            return usable(word) and not is_chinese(word) and word not in cue_stems

        listed = {cue for cue in cue_stems | set(unwanted) if " " in cue}
        phrases = sorted({*common_pairs(tokens, pairable), *listed, *(cue + "s" for cue in listed)})
        found = read_terms(tokens, phrases, rules)
        terms, spellings = _fold(found, [wanted(spelling) for spelling in found.spellings], twins)
        candidates = cls(terms, spellings, phrases, known, language)
        uses = candidates._uses(found, tokens)
        counts = candidates._counts(uses, tokens.n_texts)

        keep = (counts > 0).sum(axis=0) >= max(MIN_REVIEWS, tokens.n_texts / REVIEWS_PER_USE)
        if not has_cues:
            frequent = {term: terms[term] for term in np.flatnonzero(keep).tolist()}
            candidates = replace(candidates, glosses=gloss_terms(frequent, uses, points))
        if venues is not None and not keep_names:
            is_cue = np.isin(np.arange(counts.shape[1]), candidates.indices(all_cues()))
            keep &= is_cue | (_spread(counts, pd.factorize(pd.Series(venues))[0]) >= MIN_SPREAD)
        chosen = np.flatnonzero(keep)[:MAX_TERMS]
        return candidates._only(chosen), counts[:, chosen]

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), others=[cls.from_dict(other) for other in stored.get("others", [])])

    @classmethod
    def shared_by(cls, vocabularies: Sequence["Vocabulary"]) -> Self:
        """A vocabulary of the English cues that at least two of the languages have a term for."""

        def speakers(cue: str, subject: Subject) -> int:
            chinese = [other for other in subject.cues if is_chinese(other) and cue == subject.cues[0]]
            return sum(bool(each.indices([cue, *chinese])) for each in vocabularies)

        shared = (cue for each in subjects() for cue in each.cues if not is_chinese(cue) and speakers(cue, each) > 1)
        terms = list(dict.fromkeys(shared))
        return cls(terms, {term: index for index, term in enumerate(terms)}, [], {}).with_others(vocabularies)

    def with_others(self, others: Sequence["Vocabulary"]) -> Self:
        """Count each term of other languages as the first term here for the same cue, or else for the same subject."""

        def translated(other: Vocabulary) -> Vocabulary:
            meant: dict[int, int] = {}
            for subject in subjects():
                for cue in subject.cues:
                    if (theirs := other.indices([cue])) and (ours := self.indices([cue]) or self.indices(subject.cues)):
                        meant = dict.fromkeys(theirs, ours[0]) | meant
            spellings = {spelling: meant[term] for spelling, term in other.spellings.items() if term in meant}
            return replace(other, terms=[], spellings=spellings, glosses={})

        return replace(self, others=list(map(translated, others)))

    def count(self, tokens: Tokens, languages: Sequence[str] | pd.Series | None = None) -> sparse.csr_array:
        """Each text's counts (D, V) of the terms."""
        return self._counts(self.locate(tokens, languages), tokens.n_texts)

    def locate(self, tokens: Tokens, languages: Sequence[str] | pd.Series | None = None) -> pd.DataFrame:
        """A row per use of a `term`: `text_index`, `sentence`, and the characters `start` to `stop`."""
        if languages is None or not self.others:
            tokens = clean(tokens, self.known, self.language)
            return self._uses(read_terms(tokens, self.phrases, rules_for(self.language)), tokens)
        which = pd.Index([other.language for other in self.others]).get_indexer(pd.Index(languages)) + 1
        parts = []
        for number, vocabulary in enumerate([self, *self.others]):
            chosen = np.flatnonzero(which == number)
            uses = vocabulary.locate(tokens.take(chosen))
            parts.append(
                uses.assign(text_index=chosen[uses["text_index"]], sentence=uses["sentence"] + number * len(tokens))
            )
        return pd.concat(parts, ignore_index=True)

    def indices(self, spellings: Iterable[str]) -> list[int]:
        """The terms of those English or Chinese spellings that the vocabulary holds, or holds a word for."""
        if self.language not in LISTED_LANGUAGES:
            return sorted({term for spelling in spellings for term in self.glosses.get(spelling, ())})
        return sorted({self.spellings[spelling] for spelling in spellings if spelling in self.spellings})

    def _uses(self, found: Terms, tokens: Tokens) -> pd.DataFrame:
        terms = np.array([self.spellings.get(spelling, -1) for spelling in found.spellings], np.int64)[found.ids]
        first, stop = found.first[terms >= 0], found.stop[terms >= 0]
        uses = {
            "term": terms[terms >= 0],
            "text_index": tokens.text_index[first],
            "sentence": tokens.sentence_index[first],
            "start": tokens.starts[first],
            "stop": tokens.ends[stop - 1],
        }
        return pd.DataFrame(uses)

    def _counts(self, uses: pd.DataFrame, n_texts: int) -> sparse.csr_array:
        texts, terms = uses["text_index"].to_numpy(), uses["term"].to_numpy()
        return sparse.csr_array(count_matrix(texts, terms, n_texts=n_texts, n_terms=len(self.terms)), dtype=np.float64)

    def _only(self, chosen: np.ndarray) -> Self:
        position = {old: new for new, old in enumerate(chosen.tolist())}
        return replace(
            self,
            terms=[self.terms[old] for old in position],
            spellings={spelling: position[old] for spelling, old in self.spellings.items() if old in position},
            glosses={cue: [position[old] for old in olds if old in position] for cue, olds in self.glosses.items()},
        )


def _names(tokens: Tokens, listed: Iterable[str]) -> set[str]:
    """Words that reviewers capitalise as they do names. Chinese has no capitals, so there the list decides."""
    in_names = set(tokenize(listed).vocabulary)
    return {
        word
        for word, share in capitalised_shares(tokens).items()
        if share >= NAME_CAPITALS or (word in in_names and (share >= VENUE_NAME_CAPITALS or is_chinese(word)))
    }


def _fold(found: Terms, wanted: list[bool], twins: Callable[[str], Sequence[str]]) -> tuple[list[str], dict[str, int]]:
    """Terms, commonest first and each under its commonest spelling, and the term of every wanted spelling.

    `twins` gives a spelling's own key, then the keys of the spellings that it shares a term with.
    """
    uses = np.bincount(found.ids, minlength=len(wanted))
    order = sorted(np.flatnonzero(wanted), key=lambda index: (-uses[index], found.spellings[index]))
    terms: list[str] = []
    spellings: dict[str, int] = {}
    by_key: dict[str, int] = {}
    for spelling in (found.spellings[index] for index in order):
        keys = twins(spelling)
        term = spellings[spelling] = by_key[keys[0]] = next((by_key[key] for key in keys if key in by_key), len(terms))
        if term == len(terms):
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

"""Which sentences hold each word and each point, and what the words mean."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from engine.processes import map_nearby
from engine.questions.embedding import embed, unit
from engine.reader.outputs import VECTOR_SIZE
from engine.reader.points import POINTS
from engine.reader.vectors import SentenceVectors
from engine.text.lang import language, without_accents
from engine.text.tokens import Tokens

_N_WORDS = (5_000, 30_000)  # those used twice, within these bounds. Any other is still found as it is written
_WORDS_A_JOB = 4_000
_PRIOR_USES = 5
_NAMED_SHARE = 1 / 3
_BLANK_SHARE = 0.75  # of its `blank` part that a vector loses, or an unknown word would be like every other
_CONTEXT_SENTENCES = 400_000  # spread evenly over the reviews; a word's context is taken from them
_WORDS_FILE, _ARRAYS_FILE = "words.json", "index.npz"


class WordUses(NamedTuple):
    """The words of some sentences."""

    words: list[str]
    held: sparse.csr_array  # (n_sentences, n_words), of bool

    @classmethod
    def of(cls, tokens: Tokens, languages: Sequence[str], sentence: NDArray[np.integer], n_sentences: int) -> Self:
        """`languages` has a code for each text, and `sentence` a number for each token."""
        code_of_text, codes = pd.factorize(pd.Series(languages, dtype="str").fillna("en"))
        names, used = codes.tolist(), tokens.is_word
        pairs = code_of_text[tokens.text_index[used]] * len(tokens.vocabulary) + tokens.ids[used]
        pair_of_token, distinct = pd.factorize(pairs)
        plain = [
            _plain(names[code], tokens.vocabulary[word])
            for code, word in zip(*np.array(np.divmod(distinct, max(len(tokens.vocabulary), 1))).tolist(), strict=True)
        ]
        word_of_pair, words = pd.factorize(np.array(plain, object))
        return cls(list(words), _marks(sentence[used], word_of_pair[pair_of_token], (n_sentences, len(words))))

    def over(self, words: pd.Index) -> sparse.csr_array:
        """`held`, with a column for each of these words."""
        columns = words.get_indexer(pd.Index(self.words, dtype="str"))
        known = np.flatnonzero(columns >= 0)
        return self.held @ _marks(known, columns[known], (len(self.words), len(words)))

    def save(self, folder: Path, name: str) -> None:
        (folder / f"{name}.json").write_text(json.dumps(self.words), encoding="utf-8")
        indices = self.held.indices.astype(np.min_scalar_type(len(self.words)))
        np.savez(folder / name, indices=indices, indptr=self.held.indptr)

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        words = json.loads((folder / f"{name}.json").read_bytes())
        with np.load(folder / f"{name}.npz") as stored:
            indices, firsts = stored["indices"].astype(np.int32), stored["indptr"]
        return cls(
            words, sparse.csr_array((np.ones(len(indices), bool), indices, firsts), (len(firsts) - 1, len(words)))
        )


@dataclass(frozen=True, eq=False)
class SearchIndex:
    """Its terms are the `words`, then the POINTS. Sentences have the numbers of their vectors."""

    language: str  # of most reviews
    words: pd.Index
    held: sparse.csc_array  # (n_sentences, n_terms), of bool
    people: NDArray[np.bool_]  # (n_words,): whether it is mostly a name of staff
    rows: NDArray[np.int32]  # (n_sentences,): its review, or -1 for a sentence of an earlier version
    alone: NDArray[np.float32]  # (n_words, VECTOR_SIZE): the reader's vector for the word by itself
    contexts: NDArray[np.float32]  # (n_words, VECTOR_SIZE): the mean of its sentences' vectors, less `centre`
    centre: NDArray[np.float32]  # (VECTOR_SIZE,): the mean of all sentences
    vectors: SentenceVectors

    @cached_property
    def word_uses(self) -> NDArray[np.integer]:
        """(n_words,): sentences that hold each."""
        return np.diff(self.held.indptr)[: len(self.words)]

    @cached_property
    def telling(self) -> NDArray[np.float32]:
        """(n_words,): from 0 for a word that goes with any subject, as "the" does, to 1."""
        return ((np.linalg.norm(self.contexts, axis=1) - 0.1) / 0.2).clip(0, 1)

    @cached_property
    def blank(self) -> NDArray[np.float32]:
        """(VECTOR_SIZE,): where the reader puts a word that means nothing to it, near "hmm" and "xx"."""
        return unit(self.alone.mean(axis=0))

    @cached_property
    def _meanings(self) -> NDArray[np.float32]:
        return np.hstack([self.alone, unit(self.contexts)]) * (self.word_uses > 0)[:, None]

    @cached_property
    def unaccented(self) -> pd.Index:
        return pd.Index(
            [word if word.isascii() else without_accents(word) for word in self.words.tolist()], dtype="str"
        )

    def likeness(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        """(n_words,): the mean of each word's cosines with a text's vector, by itself and in its contexts."""
        own = (vector - _BLANK_SHARE * (vector @ self.blank) * self.blank).astype(np.float32)
        return self._meanings @ np.append(own, unit(own - self.centre)) / np.float32(2)

    def likeness_to_word(self, word: int) -> NDArray[np.float32]:
        return self._meanings @ self._meanings[word] / 2

    def sentences_with(self, term: int) -> NDArray[np.integer]:
        return self.held.indices[self.held.indptr[term] : self.held.indptr[term + 1]]

    def uses_in(self, sentences: NDArray[np.integer]) -> NDArray[np.int64]:
        """(n_terms,): how many of these sentences hold each."""
        chosen = np.zeros(len(self.rows), bool)
        chosen[sentences] = True
        return np.diff(np.searchsorted(np.flatnonzero(chosen[self.held.indices]), self.held.indptr))

    @classmethod
    def build(
        cls,
        code: str,
        parts: Sequence[WordUses],
        sentences: pd.DataFrame,
        points: pd.DataFrame,
        staff: pd.Series,
        vectors: SentenceVectors,
        earlier: Path | None = None,
    ) -> Self:
        """`parts` follow the order of the vectors. The frames have `sentence`, and `row` or `point`.

        `staff` counts the uses of each word in a name of staff. The words of an `earlier` index are not read again.
        """
        rows = np.full(len(vectors), -1, np.int32)
        rows[sentences["sentence"]] = sentences["row"]
        counts = pd.concat(pd.Series(part.held.sum(axis=0), pd.Index(part.words, dtype="str")) for part in parts)
        counts = counts.groupby(level=0).sum().sort_values(ascending=False, kind="stable")
        words = counts.index[: np.clip((counts > 1).sum(), *_N_WORDS)]
        alone, unread = _read_before(earlier, words)
        shares = np.array_split(unread, len(unread) // _WORDS_A_JOB + 1) if len(unread) else []
        read = map_nearby(_vectors_alone, [words[share].tolist() for share in shares])
        held = sparse.vstack([part.over(words) for part in parts], format="csr")
        held = _only(held, rows >= 0)

        sample = np.flatnonzero(rows >= 0)[:: len(sentences) // _CONTEXT_SENTENCES + 1]
        meanings, seen = vectors.take(sample), held[sample].astype(np.float32)
        centre = meanings.sum(axis=0) / max(len(sample), 1)
        meanings -= centre
        contexts = (seen.T @ meanings) / (seen.sum(axis=0)[:, None] + _PRIOR_USES)
        people = staff.reindex(words, fill_value=0).to_numpy() >= _NAMED_SHARE * counts[words].to_numpy()
        made = _marks(points["sentence"], pd.Index(list(POINTS)).get_indexer(points["point"]), (len(rows), len(POINTS)))
        terms = sparse.hstack([held.tocsc(), made.tocsc()], format="csc")
        for share, found in zip(shares, read, strict=True):
            alone[share] = found
        return cls(code, words, terms, people, rows, alone, contexts, centre, vectors)

    def reread(self, sentences: NDArray[np.integer], tokens: Tokens, languages: Sequence[str]) -> Self:
        """The index as if these sentences, in ascending order, had been the texts of `tokens`."""
        n_sentences, n_words = len(self.rows), len(self.words)
        others = np.ones(n_sentences, bool)
        others[sentences] = False
        anew = WordUses.of(tokens, languages, sentences[tokens.text_index], n_sentences).over(self.words)
        words = _only(self.held[:, :n_words].tocsr(), others) + anew
        return replace(
            self,
            held=sparse.hstack([words.tocsc(), self.held[:, n_words:]], format="csc"),
            vectors=self.vectors.with_others(sentences, embed(tokens.texts, quickly=True).vectors),
        )

    def save(self, folder: Path) -> None:
        (folder / _WORDS_FILE).write_text(json.dumps([self.language, self.words.tolist()]), encoding="utf-8")
        np.savez(
            folder / _ARRAYS_FILE,
            sentences=self.held.indices.astype(np.int32, copy=False),
            firsts=self.held.indptr,
            people=self.people,
            rows=self.rows,
            alone=self.alone.astype(np.float16),
            contexts=self.contexts.astype(np.float16),
            centre=self.centre,
        )

    @classmethod
    def load(cls, folder: Path, vectors: SentenceVectors) -> Self:
        with np.load(folder / _ARRAYS_FILE) as stored:
            sentences, firsts, rows = stored["sentences"], stored["firsts"], stored["rows"]
            people = stored["people"]
            held = sparse.csc_array((np.ones(len(sentences), bool), sentences, firsts), (len(rows), len(firsts) - 1))
            alone, contexts, centre = (stored[name].astype(np.float32) for name in ("alone", "contexts", "centre"))
        code, words = json.loads((folder / _WORDS_FILE).read_bytes())
        return cls(code, pd.Index(words, dtype="str"), held, people, rows, alone, contexts, centre, vectors)


def _read_before(folder: Path | None, words: pd.Index) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """The `alone` of these words as far as an index has it, and the places of the others."""
    alone, places = np.zeros((len(words), VECTOR_SIZE), np.float32), np.full(len(words), -1)
    if folder:
        places = pd.Index(json.loads((folder / _WORDS_FILE).read_bytes())[1], dtype="str").get_indexer(words)
        with np.load(folder / _ARRAYS_FILE) as stored:
            alone[places >= 0] = stored["alone"][places[places >= 0]]
    return alone, np.flatnonzero(places < 0)


def _vectors_alone(words: list[str]) -> NDArray[np.float32]:
    return embed(words, quickly=True).vectors


@lru_cache(50_000)
def _plain(code: str, word: str) -> str:
    return language(code).plain(word)


def _marks(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> sparse.csr_array:
    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    return sparse.csr_array((np.ones(len(rows), bool), places), shape)


def _only(held: sparse.csr_array, kept: NDArray[np.bool_]) -> sparse.csr_array:
    """Empties the other rows, in place."""
    held.data &= np.repeat(kept, np.diff(held.indptr))
    held.eliminate_zeros()
    return held

"""Running the shipped spaCy pipeline. spaCy imports torch, so it is loaded in the worker processes only."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.food.hints import HINTS, UNKNOWN
from engine.processes import map_apart, workers
from engine.resources import read_lines

PIPELINE = Path(__file__).with_name("pipeline")
ORDINARY_WORDS_FILE = "ordinary_words.txt"
LABEL = "FOOD"
_SENTENCES_PER_WORKER = 1500  # fewer are read sooner than a second worker imports spaCy


class Sentence(NamedTuple):
    words: list[str]
    hints: NDArray[np.uint8]


class Name(NamedTuple):
    """A food entity, in tokens of its sentence."""

    first: int
    stop: int
    nouns: tuple[bool, ...]  # per token: tagged as a noun or a foreign word


@cache
def ordinary_words() -> frozenset[str]:
    """Frequent words that training showed to be no food."""
    return frozenset(read_lines(PIPELINE / ORDINARY_WORDS_FILE))


def recognise(sentences: Sequence[Sentence]) -> list[list[Name]]:
    """The names in each sentence."""
    if not sentences:
        return []
    size = max(-(-len(sentences) // workers()), _SENTENCES_PER_WORKER)
    parts = [sentences[at : at + size] for at in range(0, len(sentences), size)]
    return [names for part in map_apart(_recognise_here, parts) for names in part]


def make_doc(vocab: Any, sentence: Sentence) -> Any:
    """A Doc whose lemmas hold the hints. An unknown word has no norm, so its ending, shape and context decide."""
    from spacy.tokens import Doc

    doc = Doc(vocab, words=sentence.words)
    hint_keys = np.array([vocab.strings.add(hint) for hint in HINTS], np.uint64)[sentence.hints]
    norms = np.where(sentence.hints == UNKNOWN, hint_keys, doc.to_array("LOWER"))
    return doc.from_array(["LEMMA", "NORM"], np.column_stack([hint_keys, norms]))


@cache
def pipeline() -> Any:
    """The shipped pipeline. Its tagger reads any Doc; its recogniser needs one from `make_doc`."""
    import spacy

    return spacy.load(PIPELINE)


def _recognise_here(sentences: Sequence[Sentence]) -> list[list[Name]]:
    nlp = pipeline()
    with nlp.memory_zone():  # or a long-lived worker would keep every word it has seen
        docs = list(nlp.get_pipe("ner").pipe((make_doc(nlp.vocab, sentence) for sentence in sentences), batch_size=256))
        list(nlp.get_pipe("tagger").pipe((doc for doc in docs if doc.ents), batch_size=256))
        return [
            [
                Name(name.start, name.end, tuple(word.tag_.startswith(("NN", "FW")) for word in name))
                for name in doc.ents
            ]
            for doc in docs
        ]

"""Part-of-speech tags, from the shipped spaCy pipeline."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.personality.transformer.chunks import CHUNK_TOKENS, Chunks
from engine.resources import read_lines
from engine.text.tagger import written_words

TAGGER = Path(__file__).with_name("tagger")
TAGS = read_lines(Path(__file__).with_name("tags.txt"))
PADDING, OTHER = 0, 1
N_TAG_IDS = len(TAGS) + 2

_IDS = {tag: index for index, tag in enumerate(TAGS, 2)}


def tag(chunks: Chunks) -> NDArray[np.uint8]:
    """(n_chunks, CHUNK_TOKENS) tag ids, padded."""
    from spacy.tokens import Doc

    nlp = _pipeline()
    ids = np.full((len(chunks.text), CHUNK_TOKENS), PADDING, np.uint8)
    words = written_words(chunks.tokens, zip(chunks.first.tolist(), chunks.stop.tolist(), strict=True))
    with nlp.memory_zone():
        docs = nlp.get_pipe("tagger").pipe((Doc(nlp.vocab, words=own) for own in words), batch_size=32)
        for row, doc in zip(ids, docs, strict=True):
            row[: len(doc)] = [_IDS.get(token.tag_, OTHER) for token in doc]
    return ids


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(TAGGER)

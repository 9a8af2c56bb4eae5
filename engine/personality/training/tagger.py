"""Training the small part-of-speech tagger, which copies the tags of a larger spaCy pipeline."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from engine.columns import LANGUAGE, TEXT
from engine.errors import UserError
from engine.ingest.read import read_reviews
from engine.personality.transformer.tags import TAGGER
from engine.text.tagger import written_words
from engine.text.tokens import SENTENCE, tokenize

CHARACTERS = 2_000_000
EPOCHS, SENTENCES_PER_STEP = 3, 64
LEARNING_RATE, DROPOUT = 0.002, 0.1  # the rate falls in a line to zero


def english_texts(files: Sequence[Path]) -> list[str]:
    """A bounded sample of the files' English reviews, without the rows that a `split` column marks as test."""
    reviews = pd.concat(read_reviews(file).reviews for file in files)
    usable = (reviews[LANGUAGE] == "en") & (reviews["split"] != "test" if "split" in reviews else True)
    texts = reviews.loc[usable, TEXT].dropna().sample(frac=1, random_state=0)
    if texts.empty:
        raise UserError("The review files hold no English text to learn from.")
    return texts[texts.str.len().cumsum() <= CHARACTERS].tolist()


def train(texts: Sequence[str], *, teacher: str, out: Path, seed: int = 0) -> None:
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example
    from thinc.api import Adam

    spacy.util.fix_random_seed(seed)
    try:
        large = spacy.load(teacher, exclude=["parser", "ner", "lemmatizer", "attribute_ruler"])
    except OSError as error:
        raise UserError(f"The spaCy pipeline {teacher} is not installed, nor is it a folder.") from error
    config = spacy.util.load_config(TAGGER / "config.cfg")
    small, clean = (spacy.util.load_model_from_config(config, auto_fill=True) for _ in range(2))

    tokens = tokenize(texts)
    firsts = np.flatnonzero(tokens.breaks == SENTENCE).tolist()
    sentences = written_words(tokens, zip(firsts, [*firsts[1:], len(tokens)], strict=True))
    tagged = large.pipe((Doc(large.vocab, words=words) for words in sentences), batch_size=256)
    examples = [
        Example(Doc(small.vocab, words=words), Doc(small.vocab, words=words, tags=[word.tag_ for word in doc]))
        for words, doc in zip(sentences, tagged, strict=True)
    ]

    tagger, optimizer, random = small.get_pipe("tagger"), Adam(LEARNING_RATE), np.random.default_rng(seed)
    tagger.initialize(lambda: examples, nlp=small)
    order = np.concatenate([random.permutation(len(examples)) for _ in range(EPOCHS)])
    for at in range(0, len(order), SENTENCES_PER_STEP):
        optimizer.learn_rate = LEARNING_RATE * (1 - at / len(order))
        tagger.update([examples[index] for index in order[at : at + SENTENCES_PER_STEP]], drop=DROPOUT, sgd=optimizer)

    # The weights alone are written: the string store would hold every word of the training text.
    clean.get_pipe("tagger").from_bytes(tagger.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    for label in tagger.labels:
        clean.vocab.strings.add(label)
    clean.to_disk(out)

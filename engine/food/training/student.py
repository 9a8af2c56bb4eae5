"""Training the small spaCy pipeline that ships."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Adam

from engine.food.matching import FoodMatcher
from engine.food.recogniser import LABEL, Sentence, make_doc
from engine.food.sampling import sentence_bounds
from engine.food.training.disguise import disguised
from engine.food.training.labels import UNSURE, Labelled, spans_of

LEARNING_RATE = 0.002  # falls in a line to zero
DROPOUT = 0.1
SENTENCES_PER_STEP = 64


def blank_pipeline() -> Language:
    config = spacy.util.load_config(Path(__file__).with_name("pipeline.cfg"))
    return spacy.util.load_model_from_config(config, auto_fill=True)


def train_tagger(nlp: Language, tagged: Sequence[Doc], *, epochs: int, seed: int) -> None:
    """Copy the tags of a larger pipeline."""
    examples = []
    for doc in tagged:
        words = [word.text for word in doc]
        examples.append(Example(Doc(nlp.vocab, words=words), Doc(nlp.vocab, words=words, tags=[w.tag_ for w in doc])))
    _train(nlp, "tagger", lambda: examples, epochs=epochs, random=np.random.default_rng(seed))


def train_recogniser(
    nlp: Language, sets: Sequence[Labelled], matcher: FoodMatcher, ordinary: Collection[str], *, epochs: int, seed: int
) -> None:
    random = np.random.default_rng(seed)

    def examples() -> list[Example]:
        return [example for labelled in sets for example in _examples(nlp, labelled, matcher, ordinary, random)]

    _train(nlp, "ner", examples, epochs=epochs, random=random)


def save(nlp: Language, folder: Path) -> None:
    """Write the weights alone: the string store would hold every word of the training text."""
    clean = blank_pipeline()
    for name, component in nlp.pipeline:
        clean.get_pipe(name).from_bytes(component.to_bytes(exclude=["vocab"]), exclude=["vocab"])
        for label in component.labels:
            clean.vocab.strings.add(label)
    clean.meta |= {"name": "aftertaste_foods", "description": "A tagger and a food recogniser. See MODEL_CARD.md."}
    clean.to_disk(folder)


def _train(
    nlp: Language, name: str, examples: Callable[[], list[Example]], *, epochs: int, random: np.random.Generator
) -> None:
    component, optimizer = nlp.get_pipe(name), Adam(LEARNING_RATE)
    for epoch in range(epochs):
        seen = examples()
        if epoch == 0:
            component.initialize(lambda seen=seen: seen, nlp=nlp)
        order = random.permutation(len(seen))
        for at in range(0, len(seen), SENTENCES_PER_STEP):
            optimizer.learn_rate = LEARNING_RATE * (1 - (epoch + at / len(seen)) / epochs)
            component.update(
                [seen[index] for index in order[at : at + SENTENCES_PER_STEP]], drop=DROPOUT, sgd=optimizer
            )


def _examples(
    nlp: Language, labelled: Labelled, matcher: FoodMatcher, ordinary: Collection[str], random: np.random.Generator
) -> Iterator[Example]:
    """An example per sentence, with a fresh choice of words disguised."""
    tokens, labels = labelled
    written, hint = disguised(labelled, matcher, ordinary, random)
    for first, stop in zip(*sentence_bounds(tokens), strict=True):
        words = written[first:stop]
        truth = Doc(nlp.vocab, words=words)
        names = [Span(truth, at, end, LABEL) for at, end in zip(*spans_of(labels[first:stop]), strict=True)]
        unsure = [truth[at : at + 1] for at in np.flatnonzero(labels[first:stop] == UNSURE)]
        truth.set_ents(names, missing=unsure, default="outside")
        yield Example(make_doc(nlp.vocab, Sentence(words, hint[first:stop])), truth)

"""The steps of `aftertaste train foods`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import spacy

from engine.columns import LANGUAGE, TEXT
from engine.errors import UserError
from engine.food.matching import FoodMatcher, listed_matcher
from engine.food.recogniser import ORDINARY_WORDS_FILE
from engine.food.training import corpus, student
from engine.food.training.labels import Labelled, example_rows, from_rows, read_rows
from engine.food.training.teacher import Teacher, whole_words
from engine.ingest.read import read_reviews
from engine.text.tokens import Tokens, tokenize

HELD_OUT_EVERY = 4  # every fourth labelled review is kept out of training, to develop on
CHARACTERS_PER_FILE = 16_000_000
TEACHER_WORDS = 400_000
PATTERN_SENTENCES = 5_000
TAGGER_EPOCHS, RECOGNISER_EPOCHS = 3, 6
_TEACHER = "teacher"


def train(
    labelled: Path,
    review_files: Sequence[Path],
    *,
    tagger: str,
    teacher: str,
    work: Path,
    out: Path,
    seed: int = 0,
    say: Callable[[str], object] = print,
) -> None:
    """Train the pipeline into `out`. The teacher and its labels are kept in `work`, and reused if they are there."""
    spacy.util.fix_random_seed(seed)
    try:
        large_tagger = spacy.load(tagger, enable=["tok2vec", "tagger"])
    except OSError as error:
        raise UserError(f"The spaCy pipeline {tagger} is not installed, nor is it a folder.") from error
    rows = [row for index, row in enumerate(read_rows(labelled)) if index % HELD_OUT_EVERY]
    gold = from_rows(rows + 2 * example_rows())
    reviews = read_texts(review_files, seed=seed)
    matcher = listed_matcher()

    say("Labelling sentences with the teacher")
    taught = corpus.with_vocabulary(teacher_labels(gold, reviews, matcher, teacher, work, seed=seed), matcher)
    ordinary = corpus.ordinary_words(reviews, taught, matcher, common=whole_words(work / _TEACHER))
    taught = corpus.without_guesses(taught, reviews, matcher)
    say("Labelling sentences with patterns and the vocabulary")
    patterned = corpus.by_patterns(
        reviews, matcher, set(ordinary), large_tagger, sentences=PATTERN_SENTENCES, seed=seed
    )

    nlp = student.blank_pipeline()
    say("Training the tagger")
    student.train_tagger(nlp, corpus.tagged(taught.tokens, large_tagger), epochs=TAGGER_EPOCHS, seed=seed)
    say(f"Training the recogniser on {sum(len(part.tokens) for part in (gold, taught, patterned)):,} tokens")
    sets = [corpus.with_vocabulary(gold, matcher), taught, patterned]
    student.train_recogniser(nlp, sets, matcher, set(ordinary), epochs=RECOGNISER_EPOCHS, seed=seed)
    student.save(nlp, out)
    (out / ORDINARY_WORDS_FILE).write_text("\n".join([*ordinary, ""]), encoding="utf-8")


def read_texts(files: Sequence[Path], *, seed: int) -> Tokens:
    """A bounded sample of each file's English reviews, without the rows that a `split` column marks as test."""
    samples = []
    for file in files:
        reviews = read_reviews(file).reviews
        usable = (reviews[LANGUAGE] == "en") & (reviews["split"] != "test" if "split" in reviews else True)
        texts = reviews.loc[usable, TEXT].sample(frac=1, random_state=seed)
        samples.append(texts[texts.str.len().cumsum() <= CHARACTERS_PER_FILE])
    if not any(map(len, samples)):
        raise UserError("The review files hold no English text to learn from.")
    return tokenize(pd.concat(samples))


def teacher_labels(
    gold: Labelled, reviews: Tokens, matcher: FoodMatcher, model: str, work: Path, *, seed: int
) -> Labelled:
    stored, tuned = work / "teacher_labels.parquet", work / _TEACHER
    if not stored.exists():
        teacher = Teacher(tuned if tuned.exists() else model)
        if not tuned.exists():
            teacher.fit(gold, seed=seed)
            teacher.save(tuned)
        tokens = tokenize(corpus.sentences_for_teacher(reviews, matcher, max_words=TEACHER_WORDS))
        pd.DataFrame({TEXT: tokens.texts, "labels": np.split(teacher.label(tokens), tokens.offsets[1:-1])}).to_parquet(
            stored
        )
    sentences = pd.read_parquet(stored)
    return Labelled(tokenize(sentences[TEXT]), np.concatenate(sentences["labels"].tolist()))

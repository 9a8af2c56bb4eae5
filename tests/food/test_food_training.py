"""Making training data, and training in miniature. spaCy stays in the worker processes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import UserError
from engine.food.training import labels
from engine.processes import map_apart


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 3)), max_size=6))
def test_spans_survive_the_trip_through_labels(gaps_and_lengths):
    bounds = np.cumsum(gaps_and_lengths, dtype=np.int64).reshape(-1, 2)
    first, stop = labels.spans_of(labels.labels_of(40, *bounds.T))
    assert np.column_stack([first, stop]).tolist() == bounds.tolist()


def test_bracketed_examples_become_token_labels():
    tokens, marks = labels.from_rows(labels.example_rows())
    names = {" ".join(tokens.words(*span)) for span in zip(*labels.spans_of(marks), strict=True)}
    assert {"falafel wrap", "spinach and artichoke dip"} <= names
    assert "burger king" not in names


def test_a_malformed_label_file_is_named(tmp_path):
    (tmp_path / "spans.jsonl").write_text('{"words": []}')
    with pytest.raises(UserError, match=r"spans\.jsonl"):
        labels.read_rows(tmp_path / "spans.jsonl")


def test_patterns_label_a_new_dish_and_the_saved_pipeline_learns_it(tmp_path):
    def train_and_read(folder):
        import spacy

        from engine.food import hints, recogniser
        from engine.food.matching import listed_matcher
        from engine.food.training import corpus, student
        from engine.text.tokens import tokenize

        tagger, ordinary, matcher = recogniser.pipeline(), recogniser.ordinary_words(), listed_matcher()
        reviews = tokenize(["We had a nice sheftalia there.", "We had a nice evening there."] * 8)
        labelled = corpus.by_patterns(reviews, matcher, ordinary, tagger, sentences=40, seed=0)
        spacy.util.fix_random_seed(0)
        nlp = student.blank_pipeline()
        student.train_tagger(nlp, corpus.tagged(reviews, tagger), epochs=1, seed=0)
        student.train_recogniser(nlp, [labelled], matcher, ordinary, epochs=40, seed=0)
        student.save(nlp, folder)
        saved = spacy.load(folder)
        words = reviews.texts[0].replace(".", " .").split()
        sentence = recogniser.Sentence(words, hints.hints_for(reviews, matcher, ordinary)[: len(words)])
        return [name.text for name in saved(recogniser.make_doc(saved.vocab, sentence)).ents]

    assert list(map_apart(train_and_read, [tmp_path])) == [["sheftalia"]]
    assert "sheftalia" not in (tmp_path / "vocab" / "strings.json").read_text()

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp

from engine.processes import map_apart
from engine.reader.model import shipped_reader
from engine.reader.outputs import DISH_FIRST, DISH_INNER, OUTSIDE
from engine.reader.points import POINTS
from engine.reader.training import corpus, labels
from engine.reader.training.examples import labelled

SENTENCES = {
    "The onion soup was cold.": (-1, "food_cold:19:23 dish-:4:14"),
    "Our waiter Tom was lovely.": (2, "staff_good:19:25 staff+:11:14"),
    "We came on a Friday.": (0, ""),
}


def table():
    rows = [(text, sentiment, labels.parse_marks(marks)) for text, (sentiment, marks) in SENTENCES.items()]
    return pd.DataFrame(rows, columns=["text", "sentiment", "marks"])


def test_marks_become_targets_for_the_right_pieces():
    examples = labelled(table(), shipped_reader().vocabulary)
    cold = list(POINTS).index("food_cold")
    assert examples.points.sum(axis=1).tolist() == [1, 1, 0]
    assert (examples.cue_starts[0, cold], examples.cue_stops[0, cold]) == (
        examples.lengths[0] - 2,
        examples.lengths[0] - 1,
    )
    tags = examples.tags[: examples.lengths[0]].argmax(axis=1).tolist()
    assert tags == [OUTSIDE, DISH_FIRST, *[DISH_INNER] * (len(tags) - 5), OUTSIDE, OUTSIDE, OUTSIDE]
    assert examples.opinions[1].tolist() == [1, 0, 0]


def test_the_labels_are_well_formed_and_hold_no_real_text():
    files = sorted(labels.FOLDER.glob("*/*.tsv"))
    assert {path.stem for path in files if path.parent.name == "real"} == set(corpus.SOURCES)
    for path in files:
        rows = pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False)
        assert ("text" in rows) == (path.parent.name == "written")
        assert rows.sentiment.between(-2, 2).all()
        lengths = rows.text.str.len() if "text" in rows else rows.end - rows.start
        for length, marks in zip(lengths, rows.marks.map(labels.parse_marks), strict=True):
            assert all(0 <= mark.start <= mark.end <= length for mark in marks)
            assert all(mark.key in POINTS or mark.opinion is not None for mark in marks)


def test_no_test_row_of_any_set_is_distilled_on(tmp_path, monkeypatch):
    for name, splits in {"city": ["train", "train", "test"], "core": ["train", "test", "train"]}.items():
        (tmp_path / "reviews" / name).mkdir(parents=True)
        rows = pd.DataFrame({"text": ["one", "two", "three"], "rating": [1, 5, 1], "split": splits})
        rows.to_parquet(tmp_path / "reviews" / name / "reviews.parquet")
    monkeypatch.setattr(corpus, "SOURCES", {"city": corpus.Source("reviews/city/reviews.parquet", "en", 99, 99)})
    assert corpus.distillation_texts(tmp_path, np.random.default_rng(0)) == ["one"]


def test_a_distilled_student_reads_as_it_was_taught_once_exported(tmp_path):
    pytest.importorskip("onnx")

    def distil(folder, texts=tuple(SENTENCES)):  # in a worker, since it imports torch
        import torch

        from engine.reader import networks
        from engine.reader.student import Student
        from engine.reader.training import export, student
        from engine.text.tokens import tokenize

        torch.manual_seed(0)
        reader = shipped_reader()
        pieces = reader.vocabulary.cut(tokenize(texts))
        shown = student.taught(reader.teacher, pieces)
        rows = student.shift_rows(shown, reader.vocabulary)
        rows[shown.ids] = np.unique(shown.ids, return_inverse=True)[1] + 1
        epochs, rng = [np.arange(len(texts))] * 80, np.random.default_rng(0)
        network, inputs = student.distil(shown, epochs, rows, reader.vocabulary, rng, lambda _: None)
        export.export_student(network, inputs, rows, folder)
        read = networks.empty_outputs(pieces)
        Student(folder, reader.vocabulary).read(pieces, np.arange(len(texts)), read)
        exact = []
        for at in np.split(np.arange(len(pieces.ids)), pieces.bounds[1:-1]):
            given = inputs(torch.tensor(reader.vocabulary.vectors(pieces.ids[at])), torch.tensor(rows[pieces.ids[at]]))
            exact.append(network(given[None], torch.tensor(pieces.capitalised[at][None]).float()).points[0])
        return read, [each.detach().numpy() for each in exact]

    [(read, by_piece)] = map_apart(distil, [tmp_path])
    logits = read.points
    np.testing.assert_allclose(logits, [logsumexp(each, axis=0) for each in by_piece], atol=0.1)
    made = logits > 0
    assert np.array_equal(read.cues[made], np.array([each.argmax(axis=0) for each in by_piece])[made])
    assert [[key for key, logit in zip(POINTS, row, strict=True) if logit > 0] for row in logits] == [
        ["food_cold"],
        ["staff_good"],
        [],
    ]

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.questions.embedding import embed
from engine.reader.api import read_texts
from engine.reader.model import shipped_reader
from engine.reader.quality import weak_languages
from engine.text.tokens import tokenize

MIXED = "The brisket was amazing but we waited 50 minutes, and the sweet potato fries were cold. Maria was lovely!"


def read(texts, language="en"):
    return shipped_reader().read(tokenize(texts), [language] * len(texts))


def test_each_point_has_its_own_clause():
    found = engine.find_points([None, MIXED])
    assert set(found.text_index) == {1}
    assert [(f.point, f.kind, f.theme, MIXED[f.start : f.end]) for f in found.itertuples()] == [
        ("food_good", "praise", "food", "The brisket was amazing"),
        ("wait_food", "complaint", "wait", "but we waited 50 minutes"),
        ("food_cold", "complaint", "food", "and the sweet potato fries were cold"),
        ("staff_good", "praise", "service", "Maria was lovely"),
    ]


def test_dishes_and_staff_have_their_own_opinion():
    dishes = read([MIXED]).dishes
    assert [(MIXED[d.start : d.end], np.sign(d.sentiment)) for d in dishes.itertuples()] == [
        ("brisket", 1),
        ("sweet potato fries", -1),
    ]
    staff = engine.find_staff(["Our waiter Tom was rude to us.", MIXED, "I took my wife Anna there."])
    assert list(zip(staff.text_index, staff["name"], np.sign(staff.sentiment), strict=True)) == [
        (0, "Tom", -1),
        (1, "Maria", 1),
    ]


def test_a_dish_that_is_only_listed_has_no_opinion():
    assert read(["We ordered the lasagne and a green salad."]).dishes.sentiment.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("language", "text", "point"),
    [
        ("en", "Nobody came back to our table.", "inattentive"),
        ("en", "My wife got food poisoning after eating here.", "illness"),
        ("en", "There was a piece of glass in my drink.", "foreign_object"),
        ("fr", "Le serveur était très désagréable.", "rude"),
        ("de", "Die Portionen sind viel zu klein.", "small_portions"),
        ("es", "La sopa llegó fría.", "food_cold"),
        ("id", "Harganya terlalu mahal.", "overpriced"),
        ("ko", "직원이 너무 불친절해요", "rude"),
        ("zh", "上菜太慢了", "wait_food"),
        ("ru", "Музыка слишком громкая.", "noisy"),
        ("pl", "Jedzenie było zimne.", "food_cold"),  # a language without any label
    ],
)
def test_points_are_found_in_many_languages(language, text, point):
    assert point in set(read([text], language).points.point)


@pytest.mark.parametrize(
    "text", ["The ribs are to die for.", "The host was ill-mannered.", "Not greasy at all.", "Ten dollars is a steal."]
)
def test_look_alikes_are_no_incident(text):
    assert "incident" not in set(engine.find_points([text]).kind)


@pytest.mark.parametrize("language", ["en", "it"])  # the student, and the teacher
def test_a_text_reads_the_same_whatever_is_read_with_it(language):
    others = [f"The {dish} was {verdict}!" for dish in ("soup", "steak", "wine") for verdict in ("cold", "great", "OK")]
    alone, together = read(["The pizza was bland."], language), read(["The pizza was bland.", *others], language)
    np.testing.assert_allclose(together.outputs.points[:1], alone.outputs.points, atol=1e-4)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from([*MIXED.split(), "\n", "!", "(", "😀", "难吃"]), max_size=12), max_size=3))
def test_every_span_lies_in_its_text(words):
    texts = [" ".join(text) for text in words]
    reading = read(texts)
    for table in (reading.sentences, reading.points, reading.dishes, reading.staff):
        assert all(0 <= span.start < span.end <= len(texts[span.text_index]) for span in table.itertuples())
    points = reading.points
    assert ((points.start <= points.cue_start) & (points.cue_end <= points.end)).all()
    assert len(reading.vectors) == len(reading.sentences)


def test_a_query_is_nearest_to_the_sentence_that_means_it():
    texts = ["The wine was superb.", "We sat outside in the garden.", "Parking is hard to find.", "A birthday dinner."]
    vectors = read(texts).vectors
    nearest = [np.argmax(vectors @ embed([query]).vectors[0]) for query in ("Rotwein", "terrace", "where to park")]
    assert nearest == [0, 1, 2]
    assert not embed([" "]).vectors.any()


def test_a_single_string_is_refused_and_no_texts_give_an_empty_table():
    with pytest.raises(engine.UserError, match="list of texts"):
        engine.find_points("Cold soup")
    assert list(engine.find_points(pd.Series([], dtype="str"))) == list(engine.find_points(["Cold soup"]))


def test_a_language_without_real_labels_is_weak():
    assert weak_languages(["en", "fi"]) == ["fi"]


def test_reading_needs_no_torch_and_starts_no_telemetry(tmp_path):
    """ONNX Runtime's telemetry begins by writing a device id under the user's home."""
    code = "import sys, engine; engine.find_points(['Cold soup']); assert not {'torch', 'spacy'} & set(sys.modules)"
    environment = {name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")}
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path))
    subprocess.run([sys.executable, "-c", code], env=environment | homes, check=True)
    assert not list(tmp_path.iterdir())


def test_a_reading_carries_the_languages_that_it_was_read_in():
    texts = [MIXED, None, "Le service était très lent, mais les desserts sont délicieux."]
    assert read_texts(texts).languages[[0, 2]].tolist() == ["en", "fr"]

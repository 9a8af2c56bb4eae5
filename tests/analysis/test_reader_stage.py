import numpy as np
import pandas as pd
import pytest

import engine
from engine.analysis.batches import read_batch
from engine.analysis.stage_list import STAGES
from engine.analysis.stages import tokens
from engine.reader.api import read_texts
from engine.reader.reading import VECTOR_SCALE
from engine.reader.vectors import SentenceVectors

SETTINGS = engine.Settings(skip=tuple(STAGES.keys() - {"screening", "tokens", "reader"}))
REVIEWS = [
    ("Lovely evening", "We came on a Friday. The pizza was delicious and our waitress Maria was very friendly."),
    (None, "Le serveur était très désagréable et les frites étaient froides."),
    ("Very rude staff", None),
    (None, None),
    ("Way too expensive", "We sat outside on the terrace. The soup was cold."),
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """An analysis in which each review is a batch of its own."""
    folder = tmp_path_factory.mktemp("read")
    pd.DataFrame(REVIEWS, columns=["title", "text"]).assign(rating=[5, 1, 2, 4, 3]).to_csv(
        folder / "r.csv", index=False
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "BATCH_CHARACTERS", 10)
        yield engine.analyze(engine.read_reviews([folder / "r.csv"]), folder / "out", settings=SETTINGS)


def test_texts_and_headlines_are_read_in_any_language(read):
    found = read.query(
        """
        SELECT row, field, point, if(field = 'text', text, headline)[sentence_start + 1 : sentence_stop]
        FROM read_points JOIN reviews USING (row)
        """
    )
    assert set(found.itertuples(index=False, name=None)) >= {
        (1, "text", "rude", REVIEWS[1][1]),
        (2, "headline", "rude", "Very rude staff"),
        (4, "headline", "overpriced", "Way too expensive"),
        (4, "text", "food_cold", "The soup was cold."),
    }
    assert read.table("staff_mentions")["name"].tolist() == ["Maria"]


def test_points_and_vectors_share_the_sentences_numbers(read):
    sentences, vectors = read.table("sentences"), SentenceVectors(read.batches_of("reader"))
    assert sentences["sentence"].tolist() == list(range(len(vectors)))
    points = read.table("read_points")
    assert (
        (sentences.loc[points["sentence"], ["row", "start"]].to_numpy() == points[["row", "sentence_start"]])
        .all()
        .all()
    )
    query = read_texts(["We sat outside on the terrace."]).vectors[0] / np.float32(VECTOR_SCALE)
    similar = vectors.similarities(query)
    assert sentences.loc[similar.argmax(), ["row", "field", "start"]].tolist() == [4, "text", 0]
    assert vectors.take([6, 0]) @ query == pytest.approx(similar[[6, 0]], abs=1e-5)


def test_a_batch_brings_what_the_reader_found_of_dishes(read):
    batch = read_batch(read.batches_of("tokens"), readings=read.batches_of("reader")).in_languages(["en"])
    fresh = read_texts(batch.tokens.texts)
    assert batch.reviews["row"].tolist() == [0, 4]
    pd.testing.assert_frame_equal(batch.reading.dishes, fresh.dishes, atol=1e-4)
    np.testing.assert_allclose(batch.reading.in_dish, fresh.in_dish, atol=0.011)
    np.testing.assert_allclose(batch.reading.token_opinions, fresh.token_opinions, atol=0.021)


def test_no_setting_makes_the_reader_read_again(read):
    before = read.batches_of("reader")
    engine.update(read.root, settings=SETTINGS.model_copy(update={"seed": 7}), refit=True)
    assert read.batches_of("reader") == before

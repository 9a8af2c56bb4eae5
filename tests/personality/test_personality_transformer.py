"""A tiny random BERT stands in for the encoder. torch stays in the workers, so their functions are nested here."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.errors import CannotRun
from engine.personality.files import SHIPPED
from engine.personality.reports import read_comparison
from engine.personality.training.comparison import mcnemar
from engine.personality.training.corpus import read_corpus
from engine.personality.training.measures import auc
from engine.personality.training.train import train_compact, train_transformer
from engine.personality.traits import FAMILIES
from engine.personality.transformer.chunks import CHUNK_TOKENS, Chunks
from engine.personality.transformer.design import Design
from engine.personality.transformer.scorer import TransformerModel
from engine.processes import map_apart
from engine.text.tokens import tokenize


def apart(function, argument):
    return next(map_apart(function, [argument]))


@pytest.fixture(scope="module")
def trained(tmp_path_factory, labelled_files):
    """The model's folder, its reports, and a function that trains it again."""
    folder = tmp_path_factory.mktemp("transformer")
    corpora = [read_corpus(path) for path in labelled_files.values()]
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(" ".join(corpora[0].texts).split()))]

    def save_encoder(target):
        import torch
        from transformers import BertConfig, BertModel, BertTokenizer

        torch.manual_seed(0)
        sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 1}
        BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(target)
        BertTokenizer({word: index for index, word in enumerate(words)}).save_pretrained(target)

    def train(**options):
        design = Design(str(folder / "encoder"), layers=1)
        return train_transformer(corpora, folder, folder / "cache", design=design, **options)

    apart(save_encoder, folder / "encoder")
    train_compact(corpora, folder)
    return folder, train(compare=True), train


@given(st.lists(st.integers(0, 400), max_size=5))
def test_chunks_hold_every_token_once(lengths):
    texts = [" ".join(f"w{n}" for n in range(length)) for length in lengths]
    chunks = Chunks.of(tokenize(texts))
    strings = np.array(chunks.strings())
    assert [" ".join(strings[chunks.text == index]) for index in range(len(texts))] == texts
    assert (chunks.stop - chunks.first <= CHUNK_TOKENS).all()


def test_the_network_learns_and_scores_as_it_was_measured(trained, labelled_files):
    folder, reports, _ = trained
    for family, path in labelled_files.items():
        corpus = read_corpus(path)
        scores = engine.score_personality(corpus.texts[corpus.held_out], "transformer", folder=folder, min_words=1)
        area = auc(corpus.labels[corpus.held_out], scores[list(FAMILIES[family])].to_numpy()).mean()
        assert area == pytest.approx(reports[family]["files"][0]["test"]["auc"][-1][0], abs=0.01)
        assert area > 0.7


def test_methods_are_compared(trained):
    table = read_comparison(trained[0]).set_index(["family", "method"])
    assert table.loc[("mbti", "Network"), "p"] == 1
    assert {"SVM, ADASYN", "Network without the LSTM", "Network, focal loss"} <= set(table.loc["big5"].index)
    assert table.loc[("mbti", "Logistic regression"), "auc"] > 0.7
    assert mcnemar(np.array([True] * 9 + [False]), np.array([False] * 10)) == pytest.approx(2 / 2**9)


def test_training_resumes_from_its_cache(trained):
    folder, reports, train = trained
    next((folder / "cache").glob("encoded-*")).unlink()
    kept = {path: path.stat().st_mtime_ns for path in (folder / "cache").glob("*.npz")}
    assert train() == reports
    assert {path: path.stat().st_mtime_ns for path in kept} == kept


def test_a_text_is_scored_once_whatever_its_batch(trained, tmp_path):
    texts, calls = ["we had a party", "", "the logic of it was not tidy " * 40], []
    model = TransformerModel.load(trained[0])
    together = model.logits(texts, progress=lambda *call: calls.append(call))
    assert calls[-1][0] == 1
    assert np.array_equal(model.logits(texts[::-1], progress=pytest.fail), together[::-1])
    alone = TransformerModel.load(trained[0], cache=tmp_path / "other.sqlite").logits(texts[:1])
    assert np.allclose(alone, together[:1], atol=1e-3)
    assert b"party" not in model.cache.read_bytes()


def test_the_fastest_precision_agrees_with_the_exact_one(trained):
    def summaries(design):
        from engine.personality.transformer.encoder import Encoder

        return [Encoder(design, own).encode(["we had a party"], np.eye(32)).summaries for own in ("fp32", "bf16", None)]

    exact, *others = apart(summaries, Design(str(trained[0] / "encoder"), layers=2))
    assert all(np.allclose(exact, other, atol=0.1) for other in others)


def test_an_encoder_that_is_not_there_is_named(tmp_path):
    def load(design):
        from engine.personality.transformer.encoder import Encoder

        Encoder(design)

    with pytest.raises(CannotRun, match="could not be downloaded"):
        apart(load, Design(str(tmp_path)))


def test_the_shipped_weights_fit_the_network():
    def load(path):
        from engine.personality.transformer.network import Network

        return set(Network.from_arrays(np.load(path)).outputs)

    assert apart(load, SHIPPED / "transformer.npz") == {"pooled", "cnn", "lstm", "counts"}
    assert TransformerModel.load().design == Design()


def test_an_analysis_can_use_it(trained, analyse, invented_reviews, only_personality, show):
    settings = {"model": "transformer", "folder": str(trained[0])}
    analysis = analyse(invented_reviews.head(150), personality=settings, skip=only_personality)
    assert analysis.stages["personality"] == "done", analysis.records["personality"].reason
    assert analysis.table("review_personality")["mbti_thinking"].std() > 0
    assert "transformer model" in show(analysis, "personality", tab="How far to trust this").warning[0].value

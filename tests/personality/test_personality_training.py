import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

import engine
from dashboard.cli import app
from engine.personality.files import SHIPPED, read_report
from engine.personality.terms import KINDS
from engine.personality.training.anchors import make_anchors
from engine.personality.training.corpus import mask_type_talk, read_corpus
from engine.personality.training.measures import auc, auc_intervals, separation
from engine.personality.training.ridge import DualRidge, Setting
from engine.personality.training.train import train_compact


def test_type_talk_is_masked():
    masked = mask_type_talk("As an INTJ|||ENFPs and xNTx's use Ni, introverts say: https://a.b/intp fine tea")
    assert masked.split() == ["As", "an", "and", "use", ",", "say:", "fine", "tea"]


def test_the_command_trains_a_model_that_scores(labelled_files, tmp_path, tells):
    result = CliRunner().invoke(app, ["train", "personality", str(labelled_files["mbti"]), "--out", str(tmp_path)])
    assert result.exit_code == 0, result.output
    assert "No file has Big Five labels" in result.output
    assert read_report(tmp_path, "big5") == read_report(SHIPPED, "big5")
    area, low, high = read_report(tmp_path, "mbti")["files"][0]["test"]["auc"][-1]
    assert 0.8 < low < area < high
    texts = [f"it was the {word} that we had with you " * 20 for word in tells["mbti_thinking"]]
    low, high = engine.score_personality(texts, folder=tmp_path)["mbti_thinking"]
    assert low < 0.5 < high


def test_test_rows_change_nothing_in_the_model(labelled_files, tmp_path):
    rows = pd.read_csv(labelled_files["mbti"])
    rows.loc[rows["split"] == "test", ["text", "type"]] = "other words", "ESTJ"
    rows.iloc[-1, rows.columns.get_loc("type")] = "INFP"
    rows.to_csv(tmp_path / "changed.csv")
    for name, path in {"a": labelled_files["mbti"], "b": tmp_path / "changed.csv"}.items():
        train_compact([read_corpus(path)], tmp_path / name)
    with np.load(tmp_path / "a/mbti.npz") as first, np.load(tmp_path / "b/mbti.npz") as second:
        assert all(np.array_equal(first[name], second[name]) for name in first)


def test_anchors_stop_the_stars_from_passing_for_a_trait(labelled_files, tmp_path):
    corpus, rng = read_corpus(labelled_files["big5"]), np.random.default_rng(0)
    texts = [f"{text} {ending}" for ending in ("thanks " * 4, "") for text in rng.permutation(corpus.texts)]
    reviews = pd.DataFrame({"text": texts, "rating": np.repeat([5, 1], 180), "language": "en"})
    gaps = []
    for anchors in ((), make_anchors([reviews], seed=0)):
        train_compact([corpus], tmp_path, anchors=anchors)
        scores = engine.score_personality(texts, folder=tmp_path, min_words=1)["big5_agreeableness"]
        gaps.append(scores[:180].mean() - scores[180:].mean())
    assert abs(gaps[1]) < gaps[0] / 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "text", "kinds of file"),
        ("a.parquet", "text", "cannot be read"),
        ("a.csv", "post,type\nhello,INTJ", "no “text” column"),
        ("a.csv", "text,label\nhello,1", "needs a “type” column"),
        ("a.csv", "text,type\nhello,ABCD", "“ABCD” is not one"),
        ("a.csv", "text,type\nhello,", "is not one"),
        ("a.csv", "text,type\nhello,INTJ", "at least 10 training authors"),
        ("a.csv", "text,type\n", "at least 10 training authors"),
        (
            "a.csv",
            "text,openness,conscientiousness,extraversion,agreeableness,neuroticism\nhi,y,n,y,n,?",
            "neuroticism",
        ),
    ],
)
def test_a_bad_labelled_file_gets_a_message(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(engine.UserError, match=message):
        read_corpus(tmp_path / name)


def test_questionnaire_scores_are_split_at_the_median(tmp_path):
    names = ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"]
    pd.DataFrame({"Text": "hi", **dict.fromkeys(names, np.linspace(1, 5, 20))}).to_csv(tmp_path / "a.csv")
    assert read_corpus(tmp_path / "a.csv").labels[:, 0].tolist() == [False] * 10 + [True] * 10


def test_the_dual_form_is_ridge_regression():
    rng = np.random.default_rng(0)
    blocks = {kind: rng.random((60, 7), np.float32) * (rng.random((60, 7)) < 0.3) for kind in KINDS}
    targets, row_weights, setting = rng.normal(size=(60, 2)), rng.uniform(0.5, 2, 60), Setting(2.0, 0.1)
    targets -= np.average(targets, axis=0, weights=row_weights)
    ridge = DualRidge({kind: scipy.sparse.csr_matrix(block) for kind, block in blocks.items()}, targets, row_weights)
    weights = ridge.weights(ridge.solve(ridge.kernel(setting), setting.penalty, np.ones(60, bool)), setting)
    ours = sum(blocks[kind] @ weights[kind] for kind in KINDS)
    scaled = np.hstack([block * np.sqrt(setting.shares()[k] / block.var(axis=0).sum()) for k, block in blocks.items()])
    theirs = Ridge(2.0).fit(scaled, targets, row_weights).predict(scaled)
    assert np.allclose(ours - ours.mean(axis=0), theirs - theirs.mean(axis=0), atol=0.005)


def test_measures():
    rng = np.random.default_rng(0)
    labels = rng.random((20_000, 1)) < 0.2
    scores = (3 + labels + rng.normal(0, 2, labels.shape)).round(1)
    assert auc(labels, scores)[0] == pytest.approx(roc_auc_score(labels, scores))
    area, low, high = auc_intervals(labels[:500], scores[:500], seed=0)[0]
    assert area == pytest.approx(roc_auc_score(labels[:500], scores[:500]))
    assert high - low == pytest.approx(0.12, abs=0.02)
    assert separation(labels, scores)[:, 0] == pytest.approx([3.5, 0.25], abs=0.04)
    assert separation(labels, -scores)[1, 0] == 0

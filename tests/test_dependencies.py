"""What the product does about things that it does not bring along: a hub's models, and an OpenMP runtime."""

import socket
import sys

import pytest

from engine.errors import UserError
from engine.hub import REVISIONS
from engine.personality.transformer.design import Design
from engine.recommenders.models.boosted import load_xgboost


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """cached(name, commit) puts a model into an empty hub cache. Any use of the network fails the test."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("The hub was looked up"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("The hub was contacted"))

    def put(name, commit):
        model = tmp_path / f"models--{name.replace('/', '--')}"
        for file in ("config.json", "tokenizer.json", "model.safetensors"):
            (model / "snapshots" / commit).mkdir(parents=True, exist_ok=True)
            (model / "snapshots" / commit / file).touch()
        (model / "refs").mkdir(exist_ok=True)
        (model / "refs" / "main").write_text(commit)

    return put


def test_the_shipped_encoder_comes_from_the_cache_at_its_pinned_commit(cached):
    name = Design().encoder
    cached(name, REVISIONS[name])
    cached(name, "b" * 40)
    assert Design().folder().name == REVISIONS[name]


def test_a_trained_model_keeps_the_commit_of_its_encoder(cached):
    cached("someone/encoder", "a" * 40)
    design = Design("someone/encoder").pinned()
    cached("someone/encoder", "b" * 40)
    assert Design(**design._asdict()).folder().name == "a" * 40


def test_a_mac_without_libomp_is_told_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "xgboost.py").write_text("raise ValueError('XGBoost Library (libxgboost.dylib) could not be loaded.')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UserError, match="brew install libomp"):
        load_xgboost()

import io
import pickletools

import pytest

from engine.personality.training.tagger import train
from engine.personality.transformer.tags import TAGGER
from engine.processes import map_apart


def test_training_in_miniature_stores_no_training_word(tmp_path):
    def trained(folder):
        import spacy

        train(["We ate the sheftalia. It was very good."] * 40, teacher=str(TAGGER), out=folder)
        return [word.tag_ for word in spacy.load(folder)("It was very good")]

    assert len(set(next(map_apart(trained, [tmp_path])))) > 1
    assert "sheftalia" not in (tmp_path / "vocab" / "strings.json").read_text(encoding="utf-8")


def test_the_tagger_holds_no_pickle():
    for file in filter(lambda path: path.is_file(), TAGGER.rglob("*")):
        with pytest.raises(ValueError):
            pickletools.dis(file.read_bytes(), out=io.StringIO())

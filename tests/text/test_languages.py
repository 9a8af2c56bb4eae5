import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.lang import FOLDER, language

CODES = sorted(path.parent.name for path in FOLDER.glob("*/words.toml"))


@pytest.mark.parametrize(
    ("code", "forms"),
    [
        ("fr", "œuf oeufs l'œuf"),
        ("de", "kartoffel kartoffeln"),
        ("id", "enak enakk enakkkk enaknya"),
        ("ko", "커피 커피가 커피랑 커피맛은"),
        ("ko", "떡볶이 떡볶이가"),
        ("ru", "пицца пиццу пиццы"),
    ],
)
def test_the_forms_of_a_word_share_a_stem(code, forms):
    assert len(set(map(language(code).stem, forms.split()))) == 1


def test_a_language_without_a_folder_has_stop_words():
    assert language("sv").is_stop_word("och") and not language("und").is_stop_word("och")


@given(st.sampled_from(CODES), st.text("al'nyé가이들", min_size=1, max_size=8))
def test_no_word_is_stripped_away(code, word):
    assert language(code).plain(word)

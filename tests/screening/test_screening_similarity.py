import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.ingest.screening.similarity import TextIndex, word_pairs


def random_texts(n, length, random):
    vocabulary = ["".join(random.choice(list("abcdefghijklmnopqrstuvwxyz"), 7)) for _ in range(3000)]
    return [random.choice(vocabulary, length).tolist() for _ in range(n)]


def test_lightly_edited_copies_are_found_and_others_are_not():
    random = np.random.default_rng(0)
    originals = random_texts(300, 40, random)
    edited = [[*words[:10], "new", *words[11:30], "words", *words[31:]] for words in originals]
    half_copied = [words[:20] + words[:19:-1] for words in originals]
    texts = [" ".join(words) for words in originals + edited + half_copied]
    original, copy, other = TextIndex(texts).groups(np.arange(900)).reshape(3, 300)
    assert (original == copy).mean() > 0.98
    assert len(set(original) | set(other)) == 600


def test_a_text_left_aside_links_no_others():
    words = random_texts(1, 60, np.random.default_rng(1))[0]
    index = TextIndex([" ".join(words[first : first + 48]) for first in (0, 6, 12)])
    assert len(set(index.groups(np.array([0, 1, 2])))) == 1
    assert len(set(index.groups(np.array([0, 2])))) == 2


def test_words_are_counted_with_chinese_characters_as_halves():
    assert word_pairs(["Très bon, merci!", "", "好吃的菜 ok", "👍"])[2].tolist() == [3, 0, 3, 0]


@settings(deadline=None)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=5))
def test_a_texts_pairs_do_not_depend_on_its_neighbours(texts):
    pairs, offsets, words = word_pairs(texts)
    for i, text in enumerate(texts):
        alone, _, count = word_pairs([text])
        assert pairs[offsets[i] : offsets[i + 1]].tolist() == alone.tolist()
        assert words[i] == count[0]

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.reader.batching import by_length, piece_grid
from engine.reader.model import shipped_reader
from engine.reader.pieces import MAX_PIECES
from engine.text.tokens import tokenize

AWKWARD = st.text(st.sampled_from("aA é'.,!\n½ﬁİß味ラ커😀\u0301\u200b▁\u0e01\u1200"), max_size=40)


def cut(texts):
    tokens = tokenize(texts)
    return tokens, shipped_reader().vocabulary.cut(tokens)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(AWKWARD | st.text(max_size=30), max_size=4))
def test_pieces_cover_their_tokens_and_sentences_stay_within_a_text(texts):
    tokens, pieces = cut(texts)
    assert np.array_equal(np.unique(pieces.token), np.arange(len(tokens)))
    assert (tokens.starts[pieces.token] <= pieces.starts).all()
    assert (pieces.starts <= pieces.ends).all()
    assert (pieces.ends <= tokens.ends[pieces.token]).all()
    assert pieces.bounds[0] == 0
    assert pieces.bounds[-1] == len(pieces.ids)
    text = tokens.text_index[pieces.token]
    assert np.array_equal(text[pieces.bounds[:-1]], text[pieces.bounds[1:] - 1])


def test_letter_case_changes_no_piece():
    _, shouted = cut(["DIE BEDIENUNG WAR UNFREUNDLICH"])
    _, plain = cut(["die bedienung war unfreundlich"])
    assert np.array_equal(shouted.ids, plain.ids)
    assert shouted.capitalised.all()
    assert not plain.capitalised.any()


def test_stretched_words_and_newer_emoji_read_as_known_ones():
    assert np.array_equal(cut(["Goooood but baaaad, 1000 🤮"])[1].ids, cut(["good but bad, 1000 👎"])[1].ids)


def test_an_endless_sentence_is_read_in_equal_parts():
    _, pieces = cut(["the food was good and " * 50])
    assert np.diff(pieces.bounds).tolist() == [83, 83, 84]
    assert np.diff(pieces.bounds).max() <= MAX_PIECES


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 40), max_size=60), st.integers(1, 100))
def test_each_sentence_is_in_one_batch_of_its_length(lengths, size):
    lengths = np.array(lengths, np.int64)
    bounds = np.append(0, np.cumsum(lengths))
    grids = [piece_grid(bounds, batch) for batch in by_length(lengths, size)]
    assert sorted(piece for grid in grids for piece in grid.ravel()) == list(range(bounds[-1]))
    assert all(grid.size <= size or len(grid) == 1 for grid in grids)

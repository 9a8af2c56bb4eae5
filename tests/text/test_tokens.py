import re
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.text.counts import count_matrix
from engine.text.phrases import PhraseMatcher
from engine.text.tokens import CLAUSE, SENTENCE, Tokens, tokenize

texts = st.lists(st.text() | st.text("aB' .,!\n好吃但是5👍", max_size=30), max_size=5)
seeded = settings(derandomize=True, deadline=None, max_examples=150)


def words(text):
    tokens = tokenize([text])
    return tokens.words(0, len(tokens))


def parts(text, level):
    tokens = tokenize([text])
    cuts = [*tokens.starts[tokens.breaks >= level], len(text)]
    return [text[start:stop].strip() for start, stop in pairwise(cuts)]


def test_words_numbers_and_marks():
    assert words("Didn’t pay $4.50 👍🏽!") == ["didn't", "pay", "$", "4.50", "👍", "!"]


def test_run_together_words_are_split_but_names_are_not():
    assert words("tastyThe McDonald iPhone") == ["tasty", "the", "mcdonald", "iphone"]


def test_chinese_is_segmented():
    assert words("味道不错，ok") == ["味道", "不错", "，", "ok"]


def test_clauses_and_sentences():
    text = "Great ribs but soggy fries, sadly. Mr. Lee served!\nBye"
    assert parts(text, SENTENCE) == ["Great ribs but soggy fries, sadly.", "Mr. Lee served!", "Bye"]
    assert parts(text, CLAUSE)[:3] == ["Great ribs", "but soggy fries,", "sadly."]


def test_missing_texts_have_no_tokens():
    assert tokenize([None, float("nan"), "hi"]).offsets.tolist() == [0, 0, 0, 1]


@seeded
@given(texts)
def test_tokens_point_at_their_characters_in_order(some):
    tokens = tokenize(some)
    for index, text in enumerate(some):
        span = slice(*tokens.offsets[index : index + 2])
        starts, ends = tokens.starts[span], tokens.ends[span]
        assert (starts < ends).all()
        assert (ends[:-1] <= starts[1:]).all()
        assert (tokens.breaks[span][:1] == SENTENCE).all()
        for word, start, end in zip(tokens.words(span.start, span.stop), starts, ends, strict=True):
            assert word == text[start:end].lower().replace("`", "'") or not text[start:end].isascii()
        covered = "".join(text[start:end] for start, end in zip(starts, ends, strict=True))
        assert re.findall("[a-zA-Z0-9]", covered) == re.findall("[a-zA-Z0-9]", text)


@seeded
@given(texts)
def test_a_text_is_tokenised_the_same_alone_in_a_batch_and_after_storing(some):
    together = Tokens.from_arrow(tokenize(some).to_arrow())
    for index, text in enumerate(some):
        assert together.take([index]).to_arrow().to_pylist() == tokenize([text]).to_arrow().to_pylist()


@seeded
@given(
    st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(tuple), unique=True, max_size=6),
    st.lists(st.sampled_from("abcd"), max_size=25),
)
def test_phrases_match_as_a_greedy_reader_would(phrases, text):
    expected, at = [], 0
    while at < len(text):
        longest = max((p for p in phrases if tuple(text[at : at + len(p)]) == p), key=len, default=None)
        if longest:
            expected.append((at, at + len(longest), phrases.index(longest)))
        at += len(longest or " ")
    assert list(zip(*PhraseMatcher(phrases).find(tokenize([" ".join(text)])), strict=True)) == expected


def test_a_phrase_does_not_span_two_texts():
    assert PhraseMatcher(["ice cream"]).find(tokenize(["no ice", "cream, ice cream"])).first.tolist() == [4]


def test_counts_skip_negative_terms():
    counts = count_matrix(np.array([0, 0, 0, 2]), np.array([1, 1, -1, 0]), n_texts=3, n_terms=2)
    assert counts.toarray().tolist() == [[0, 2], [0, 0], [1, 0]]

"""Handing our tokens to spaCy, so that text is tokenised once."""

from collections.abc import Iterable

from engine.text.tokens import Tokens


def written_words(tokens: Tokens, spans: Iterable[tuple[int, int]]) -> list[list[str]]:
    """The tokens of each (first, stop) span in their original case: the `words` of a spaCy Doc."""
    result = []
    for first, stop in spans:
        text = tokens.texts[tokens.text_index[first]]
        bounds = zip(tokens.starts[first:stop].tolist(), tokens.ends[first:stop].tolist(), strict=True)
        result.append([text[start:end] for start, end in bounds])
    return result

"""What teacher and student both give for a sentence."""

from typing import Generic, NamedTuple, TypeVar

Array = TypeVar("Array")

VECTOR_SIZE = 96
# A piece's tag. A name is a first piece and the inner pieces that follow it.
OUTSIDE, DISH_FIRST, DISH_INNER, STAFF_FIRST, STAFF_INNER = range(5)
N_TAGS = 5
OPINIONS = (-1, 0, 1)  # of the dish or person that a piece names
PER_PIECE = ("tags", "opinions")


class Outputs(NamedTuple, Generic[Array]):
    """The last two have a row for each piece."""

    points: Array  # (n_sentences, n_points) logits
    cues: Array  # (n_sentences, n_points): the piece of the sentence that tells each point most
    sentiment: Array  # (n_sentences,), from -2 to 2
    vectors: Array  # (n_sentences, VECTOR_SIZE)
    tags: Array  # (n_pieces, N_TAGS) probabilities
    opinions: Array  # (n_pieces, len(OPINIONS)) probabilities

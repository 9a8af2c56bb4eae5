"""Which encoder a network reads through, and what that encoder hands on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# [CLS] and each layer's mean; a CNN over the last layer; an LSTM over the tags; the tags' shares; and a weight for
# each word piece, which holds what a frozen encoder cannot be taught about single words
BRANCHES = ("pooled", "cnn", "lstm", "counts", "pieces")


class Design(NamedTuple):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"  # a name on Hugging Face, or a folder
    layers: int = 3  # how many of its layers are run, from the bottom


class Encoded(NamedTuple):
    """What the frozen encoder makes of some chunks."""

    summaries: NDArray[np.float16]  # (n_chunks, layers + 2, width): each layer's mean, embeddings first; then [CLS]
    states: NDArray[np.float16]  # (n_pieces, n_components): the last layer, projected, chunk after chunk
    pieces: NDArray[np.int32]  # (n_pieces,) ids in the encoder's vocabulary
    lengths: NDArray[np.int64]  # (n_chunks,) word pieces

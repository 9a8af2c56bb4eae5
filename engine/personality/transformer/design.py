"""Which encoder a network reads through, and what that encoder hands on."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import CannotRun
from engine.hub import model_folder

# [CLS] and each layer's mean; a CNN over the last layer; an LSTM over the tags; the tags' shares; and a weight for
# each word piece, which holds what a frozen encoder cannot be taught about single words
BRANCHES = ("pooled", "cnn", "lstm", "counts", "pieces")


class Design(NamedTuple):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"  # a name on Hugging Face, or a folder
    layers: int = 3  # how many of its layers are run, from the bottom
    revision: str | None = None  # its commit on Hugging Face; by default the one in `engine.hub.REVISIONS`

    def folder(self) -> Path:
        """Where the encoder's files are, downloaded if need be."""
        try:
            return model_folder(self.encoder, self.revision, needed=("config.json", "tokenizer*"))
        except (OSError, ValueError) as error:
            raise self.missing() from error

    def pinned(self) -> "Design":
        """With the commit that is used now, so that a network trained on it always gets the same encoder."""
        return self if Path(self.encoder).is_dir() else self._replace(revision=self.folder().name)

    def missing(self) -> CannotRun:
        return CannotRun(
            f"The encoder “{self.encoder}” is not on this computer and could not be downloaded from Hugging Face. "
            "Connect to the internet once, or use the compact model."
        )


class Encoded(NamedTuple):
    """What the frozen encoder makes of some chunks."""

    summaries: NDArray[np.float16]  # (n_chunks, layers + 2, width): each layer's mean, embeddings first; then [CLS]
    states: NDArray[np.float16]  # (n_pieces, n_components): the last layer, projected, chunk after chunk
    pieces: NDArray[np.int32]  # (n_pieces,) ids in the encoder's vocabulary
    lengths: NDArray[np.int64]  # (n_chunks,) word pieces

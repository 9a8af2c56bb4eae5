"""Pretrained models from Hugging Face. The hub is contacted only for one that is not on this computer yet."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

# The commits that the shipped weights fit, and that the docs' figures are of.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
}
_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]  # settings, vocabularies and weights; no code and no pickle


def model_folder(name: str, revision: str | None = None, *, needed: Sequence[str] = ("config.json",)) -> Path:
    """A folder as it is, or else the hub's model in the cache, in a folder named after its commit.

    A cached copy must have weights and the `needed` files. Raises OSError or ValueError if it cannot be had.
    """
    from huggingface_hub import snapshot_download

    if Path(name).is_dir():
        return Path(name)
    revision = revision or REVISIONS.get(name)
    with suppress(OSError):
        cached = Path(snapshot_download(name, revision=revision, local_files_only=True))
        if all(any(cached.glob(pattern)) for pattern in (*needed, "*.safetensors")):
            return cached
    return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))

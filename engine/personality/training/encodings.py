"""Encoding the training texts once. Each shard is kept on disk, so that an interrupted run goes on where it stopped."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.personality.training.fit import Progress
from engine.personality.transformer.chunks import Chunks
from engine.personality.transformer.design import Design
from engine.personality.transformer.tags import TAGGER, TAGS, tag
from engine.processes import map_apart
from engine.text.tokens import tokenize

_SHARD_TEXTS = 100
_AXES_CHUNKS = 200

Arrays = dict[str, NDArray[Any]]


def kept(folder: Path, name: str, key: object, make: Callable[[], Arrays]) -> Path:
    """The file of the arrays that `make` returns, made only if this `key` has none yet."""
    path = folder / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}.npz"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with path.with_suffix(".part").open("wb") as draft:
            np.savez(draft, allow_pickle=False, **make())
        path.with_suffix(".part").replace(path)
    return path


def fit_projection(design: Design, texts: Sequence[str], cache: Path) -> Path:
    chunks = Chunks.of(tokenize(texts[:_AXES_CHUNKS])).strings()
    return next(map_apart(_projection, [(design, chunks[:: max(len(chunks) // _AXES_CHUNKS, 1)], cache)]))


def encode_shards(design: Design, projection: Path, texts: Sequence[str], progress: Progress) -> list[Path]:
    """Files of `Encoded` arrays that together hold the chunks of `texts`, in order."""
    jobs = [(design, projection, shard) for shard in _shards(texts)]
    paths = []
    for path in map_apart(_shard, jobs):
        paths.append(path)
        progress(f"Encoding: {len(paths)} of {len(jobs)}")
    return paths


def tag_shards(texts: Sequence[str], cache: Path) -> list[Path]:
    """Files whose `tags` together are those of the chunks of `texts`, in order."""
    tagger = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(TAGGER.rglob("model")))).hexdigest()
    return list(map_apart(_tags, [(shard, tagger, cache) for shard in _shards(texts)]))


def _shards(texts: Sequence[str]) -> list[list[str]]:
    return [list(texts[at : at + _SHARD_TEXTS]) for at in range(0, len(texts), _SHARD_TEXTS)]


def _tags(job: tuple[list[str], str, Path]) -> Path:
    texts, tagger, cache = job
    return kept(cache, "tags", (tagger, TAGS, texts), lambda: {"tags": tag(Chunks.of(tokenize(texts)))})


def _projection(job: tuple[Design, list[str], Path]) -> Path:
    from engine.personality.transformer.encoder import load_encoder

    design, chunks, cache = job
    return kept(cache, "projection", (design, chunks), lambda: {"axes": load_encoder(design).principal_axes(chunks)})


def _shard(job: tuple[Design, Path, list[str]]) -> Path:
    design, projection, texts = job
    chunks = Chunks.of(tokenize(texts)).strings()

    def encode() -> Arrays:
        from engine.personality.transformer.encoder import load_encoder

        return load_encoder(design).encode(chunks, np.load(projection)["axes"])._asdict()

    return kept(projection.parent, "encoded", (projection.name, chunks), encode)

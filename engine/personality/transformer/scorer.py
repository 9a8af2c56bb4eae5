"""Scoring texts with the transformer model. The work is done in the worker processes, once for each text."""

import hashlib
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.home import data_folder
from engine.personality.calibration import Calibration
from engine.personality.files import SHIPPED, TRANSFORMER, read_report, reading_model, weights_path
from engine.personality.pooling import averaging
from engine.personality.traits import FAMILIES, TRAITS
from engine.personality.transformer.chunks import Chunks
from engine.personality.transformer.design import Design
from engine.processes import map_apart
from engine.text.tokens import tokenize

_JOB_CHARACTERS = 150_000

Progress = Callable[[float, str], object]


def cache_path() -> Path:
    """Where scores are kept, under a hash of the model and the text. It holds no text, and may be deleted."""
    return data_folder() / "cache" / "personality.sqlite"


@dataclass(frozen=True)
class TransformerModel:
    folder: Path
    design: Design
    calibrations: dict[str, Calibration]  # by family
    min_words: int
    fingerprint: bytes
    cache: Path

    @classmethod
    def load(cls, folder: Path = SHIPPED, *, cache: Path | None = None) -> Self:
        with reading_model(folder, TRANSFORMER):
            weights = weights_path(folder, TRANSFORMER)
            report = read_report(folder, TRANSFORMER)
            with np.load(weights) as arrays:
                calibrations = {
                    family: Calibration(*(arrays[f"{family}_{name}"] for name in ("lengths", "offsets", "gains")))
                    for family in FAMILIES
                }
            return cls(
                folder=folder,
                design=Design(**report["design"]),
                calibrations=calibrations,
                min_words=max(report[family]["min_words"] for family in FAMILIES),
                fingerprint=hashlib.sha256(weights.read_bytes()).digest(),
                cache=cache or cache_path(),
            )

    def log_odds(
        self, texts: Sequence[str], words: NDArray[np.integer], *, progress: Progress | None = None
    ) -> NDArray[np.float64]:
        """(n_texts, n_traits), for texts that each hold all that is known of one author."""
        by_family = np.split(self.logits(texts, progress=progress), [len(FAMILIES["mbti"])], axis=1)
        return np.hstack(
            [own.log_odds(logits, words) for own, logits in zip(self.calibrations.values(), by_family, strict=True)]
        )

    def review_scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """(n_texts, n_traits) on the scale of a long text's log-odds, up to a constant, ready to be averaged."""
        return self.logits(texts) * np.concatenate([own.gains[-1] for own in self.calibrations.values()])

    def logits(self, texts: Sequence[str], *, progress: Progress | None = None) -> NDArray[np.float32]:
        """(n_texts, n_traits): the network's mean over each text's chunks."""
        keys = [hashlib.sha256(self.fingerprint + text.encode(errors="replace")).digest()[:16] for text in texts]
        self.cache.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.cache, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS logits (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID")
            lookup = "SELECT value FROM logits WHERE key = ?"
            missing = {
                key: text for key, text in zip(keys, texts, strict=True) if not store.execute(lookup, [key]).fetchone()
            }
            self._fill(store, missing, progress)
            stored = b"".join(store.execute(lookup, [key]).fetchone()[0] for key in keys)
        return np.frombuffer(stored, np.float32).reshape(len(keys), len(TRAITS))

    def _fill(self, store: sqlite3.Connection, missing: dict[bytes, str], progress: Progress | None) -> None:
        if not missing:
            return
        keys = list(missing)
        done = np.cumsum([len(text) + 1 for text in missing.values()])
        parts = np.split(np.arange(len(keys)), np.flatnonzero(np.diff(done // _JOB_CHARACTERS)) + 1)
        jobs = [(self.folder, self.design, [missing[keys[index]] for index in part]) for part in parts]
        started = time.monotonic()
        for part, logits in zip(parts, map_apart(logits_here, jobs), strict=True):
            with store:
                rows = [(keys[index], row.tobytes()) for index, row in zip(part, logits, strict=True)]
                store.executemany("INSERT OR REPLACE INTO logits VALUES (?, ?)", rows)
            if progress:
                share = done[part[-1]] / done[-1]
                minutes = (time.monotonic() - started) * (1 - share) / share / 60
                progress(share, f"Reading with the transformer: about {max(minutes, 1):,.0f} min left")


def logits_here(job: tuple[Path, Design, Sequence[str]]) -> NDArray[np.float32]:
    """Score (folder, design, texts) in this process, which imports torch and spaCy."""
    from engine.personality.transformer.encoder import load_encoder
    from engine.personality.transformer.network import Examples, Network
    from engine.personality.transformer.precision import device
    from engine.personality.transformer.tags import tag

    folder, design, texts = job
    with np.load(weights_path(folder, TRANSFORMER)) as arrays:
        network, projection = Network.from_arrays(arrays).to(device()), arrays["projection"]
    chunks = Chunks.of(tokenize(texts))
    examples = Examples(load_encoder(design).encode(chunks.strings(), projection), tag(chunks))
    logits = network.logits(examples, np.arange(len(examples)))
    return (averaging(chunks.text, len(texts)) @ logits).astype(np.float32)

"""The compact model as the network's teacher."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.personality.files import report_path, weights_path, write_report
from engine.personality.model import CompactModel
from engine.personality.terms import count_terms
from engine.personality.training.anchors import Anchors
from engine.personality.training.corpus import Corpus
from engine.personality.training.fit import Progress, fit_family
from engine.personality.traits import FAMILIES
from engine.text.tokens import tokenize

VALIDATION_SHARE = 0.2

_BATCH_CHUNKS = 5000


def validation_rows(corpus: Corpus, *, seed: int) -> NDArray[np.bool_]:
    """The training rows that the network is calibrated and compared on."""
    training = np.random.default_rng(seed).permutation(np.flatnonzero(~corpus.held_out))
    return np.isin(np.arange(len(corpus.texts)), training[: round(VALIDATION_SHARE * len(training))])


def blind_teacher(
    corpora: Sequence[Corpus], others: Sequence[Corpus], anchors: Anchors, cache: Path, *, seed: int, progress: Progress
) -> CompactModel:
    """A compact model of `corpora` and `others` that has not seen the validation rows of `corpora`."""
    blind = [*(replace(own, held_out=own.held_out | validation_rows(own, seed=seed)) for own in corpora), *others]
    content = [(own.texts.tolist(), own.labels.tolist(), own.held_out.tolist()) for own in blind]
    folder = cache / f"teacher-{hashlib.sha256(repr((content, anchors, seed)).encode()).hexdigest()[:20]}"
    folder.mkdir(parents=True, exist_ok=True)
    for family in FAMILIES:
        if not report_path(folder, family).exists():
            own = [corpus for corpus in blind if corpus.family == family]
            model, report = fit_family(own, anchors, seed=seed, progress=progress)
            model.save(weights_path(folder, family))
            write_report(folder, family, report)
    return CompactModel.load(folder)


def lessons(teacher: CompactModel, chunks: Sequence[str]) -> NDArray[np.float32]:
    """(n_chunks, n_traits): the teacher's log-odds for each chunk, up to a constant."""
    batches = (chunks[at : at + _BATCH_CHUNKS] for at in range(0, len(chunks), _BATCH_CHUNKS))
    return np.vstack([teacher.review_scores(count_terms(tokenize(batch))) for batch in batches]).astype(np.float32)

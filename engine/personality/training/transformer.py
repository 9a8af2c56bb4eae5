"""From labelled files to the transformer model."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.personality.calibration import Calibration
from engine.personality.files import TRANSFORMER, weights_path, write_report
from engine.personality.model import CompactModel
from engine.personality.pooling import averaging
from engine.personality.terms import count_words
from engine.personality.training.anchors import Anchors
from engine.personality.training.corpus import Corpus
from engine.personality.training.encodings import Arrays, encode_shards, fit_projection, kept, tag_shards
from engine.personality.training.fit import Authors, Progress, calibrate
from engine.personality.training.measures import auc, held_out_figures
from engine.personality.training.task import Recipe, Task
from engine.personality.training.teacher import lessons, validation_rows
from engine.personality.traits import FAMILIES, TRAITS
from engine.personality.transformer.chunks import Chunks
from engine.personality.transformer.design import Design
from engine.processes import map_apart
from engine.text.tokens import tokenize

_CHUNKS_TO_CALIBRATE = (1, 2, 3, 5, 10)
_TEXTS_PER_ANCHOR = 6


@dataclass(frozen=True)
class Study:
    """The authors of all the files, encoded: each file's training rows, then its test rows; last, joined reviews."""

    design: Design
    corpora: Sequence[Corpus]
    projection: Path
    task: Task  # with no lessons yet, and training on every labelled training row
    chunks: list[str]
    words: NDArray[np.int64]  # (n_authors,)
    file: NDArray[np.int64]  # index into `corpora`; -1 for joined reviews
    validates: NDArray[np.bool_]

    @classmethod
    def prepare(
        cls, design: Design, corpora: Sequence[Corpus], anchors: Anchors, cache: Path, *, seed: int, progress: Progress
    ) -> "Study":
        reviews = [text for texts in anchors for text in texts[:_TEXTS_PER_ANCHOR]]
        groups = [*(own.texts[rows].tolist() for own in corpora for rows in (~own.held_out, own.held_out)), reviews]
        design = design.pinned()
        projection = fit_projection(design, groups[0], cache)
        shards = [path for texts in groups for path in encode_shards(design, projection, texts, progress)]
        progress("Tagging")
        tagged = [path for texts in groups for path in tag_shards(texts, cache)]
        chunks = Chunks.of(tokenize(text for texts in groups for text in texts))

        file = np.repeat([*np.arange(len(corpora)).repeat(2), -1], [len(texts) for texts in groups])
        targets = np.full((len(file), len(TRAITS)), 0.5, np.float32)
        weights, trains, validates = np.ones_like(targets), np.ones(len(file), bool), np.zeros(len(file), bool)
        for index, corpus in enumerate(corpora):
            rows, order = np.flatnonzero(file == index), np.argsort(corpus.held_out, kind="stable")
            labels, share = corpus.labels[order], corpus.labels[~corpus.held_out].mean(axis=0)
            own = np.ix_(rows, np.array(columns_of(corpus.family)))
            targets[rows] = np.nan
            targets[own], weights[own] = labels, 0.5 / np.where(labels, share, 1 - share)
            trains[rows], validates[rows] = ~corpus.held_out[order], validation_rows(corpus, seed=seed)[order]
        task = Task(shards, tagged, chunks.text, targets, weights, np.zeros(0, np.float32), trains)
        return cls(design, corpora, projection, task, chunks.strings(), count_words(chunks.tokens), file, validates)

    def taught_by(self, teacher: CompactModel, *, validating: bool) -> Task:
        """The task with a teacher's lessons, centred on the authors that have each trait's label."""
        trains = self.task.trains & ~(self.validates & validating)
        log_odds = lessons(teacher, self.chunks)
        labelled = (trains & (self.file >= 0))[:, None] & ~np.isnan(self.task.targets)
        centre = np.average(log_odds, axis=0, weights=labelled[self.task.author]).astype(np.float32)
        limit = 3 * np.quantile(np.abs(log_odds - centre), 0.68, axis=0)  # a chunk of emoji is no lesson
        return replace(self.task, lessons=np.clip(log_odds - centre, -limit, limit).astype(np.float32), trains=trains)

    def run(self, task: Task, recipe: Recipe) -> Arrays:
        """A trained network. A run that finished before is read back."""
        arrays = (task.targets, task.weights, task.lessons.round(2), task.trains)
        content = hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
        key = ([path.name for path in (*task.shards, *task.tag_shards)], content, recipe)
        path = kept(self.projection.parent, "network", key, lambda: next(map_apart(_train, [(task, recipe)])))
        with np.load(path) as stored:
            return dict(stored)

    def by_author(self, values: NDArray[np.floating], chosen: NDArray[np.bool_] | None = None) -> NDArray[np.float64]:
        """Each author's mean of the chunks' `values`; of the `chosen` chunks only, if given."""
        chosen = np.ones(len(values), bool) if chosen is None else chosen
        return averaging(self.task.author[chosen], len(self.file)) @ values[chosen].astype(float)

    def places(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """How many of its author's chunks come before each chunk, and how many after."""
        author, index = self.task.author, np.arange(len(self.task.author))
        return index - np.searchsorted(author, author), np.searchsorted(author, author, side="right") - 1 - index

    def rows_of(self, family: str) -> NDArray[np.bool_]:
        return np.isin(self.file, [index for index, corpus in enumerate(self.corpora) if corpus.family == family])

    def labels(self, family: str, rows: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return self.task.targets[rows][:, columns_of(family)] == 1


def columns_of(family: str) -> list[int]:
    return [TRAITS.index(trait) for trait in FAMILIES[family]]


def _train(job: tuple[Task, Recipe]) -> Arrays:
    from engine.personality.training.descent import train_network

    return train_network(*job)


def save_transformer(study: Study, trial: Arrays, final: Arrays, folder: Path, *, seed: int) -> dict[str, Any]:
    """Store the `final` network, calibrated by the `trial` one, which did not see the validation rows."""
    arrays = {name: array for name, array in final.items() if name != "logits"}
    with np.load(study.projection) as stored:
        arrays["projection"] = stored["axes"]
    report: dict[str, Any] = {"design": study.design._asdict()}
    for family in FAMILIES:
        trial_logits, logits = (network["logits"][:, columns_of(family)] for network in (trial, final))
        calibration, report[family] = _calibrate(study, family, trial_logits)
        trial_scores, scores = study.by_author(trial_logits), study.by_author(logits)
        shift = (scores - trial_scores)[study.rows_of(family) & study.task.trains].mean(axis=0)
        calibration = replace(calibration, offsets=calibration.offsets + shift)
        arrays |= {f"{family}_{name}": array for name, array in vars(calibration).items()}
        log_odds = calibration.log_odds(scores, study.words)
        report[family]["files"] = [
            _file_report(study, index, trial_scores, log_odds, seed)
            for index, corpus in enumerate(study.corpora)
            if corpus.family == family
        ]
    np.savez_compressed(weights_path(folder, TRANSFORMER), allow_pickle=False, **arrays)
    write_report(folder, TRANSFORMER, report)
    return {family: report[family] for family in FAMILIES}


def _calibrate(study: Study, family: str, logits: NDArray[np.floating]) -> tuple[Calibration, dict[str, Any]]:
    rows = study.rows_of(family) & study.validates
    files = [study.file[rows] == index for index in np.unique(study.file[rows])]
    authors = Authors([], study.labels(family, rows), files, np.zeros(0, np.int64))
    n_chunks = np.maximum(np.bincount(study.task.author, minlength=len(rows))[rows], 1)
    before, _ = study.places()
    by_length = {
        float(np.median(study.words[rows] * np.minimum(most / n_chunks, 1))): study.by_author(logits, before < most)[
            rows
        ]
        for most in (*(n for n in _CHUNKS_TO_CALIBRATE if n < np.median(n_chunks)), n_chunks.max())
    }
    return calibrate(authors, by_length)


def _file_report(
    study: Study, index: int, trial_scores: NDArray[np.float64], log_odds: NDArray[np.float64], seed: int
) -> dict[str, Any]:
    corpus, own = study.corpora[index], study.file == index
    validating, testing = own & study.validates, own & ~study.task.trains
    aucs = auc(study.labels(corpus.family, validating), trial_scores[validating]).round(4).tolist()
    report = {"name": corpus.name, "authors": int((own & study.task.trains).sum()), "auc": aucs, "auc_from_rates": aucs}
    if testing.any():
        report["test"] = held_out_figures(study.labels(corpus.family, testing), log_odds[testing], seed=seed)
    return report

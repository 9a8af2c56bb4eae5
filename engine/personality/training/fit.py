"""Tuning, fitting and calibrating one family's model, on training rows only."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from engine.personality.calibration import Calibration
from engine.personality.features import Vocabulary, per_word
from engine.personality.model import ByKind, FamilyModel
from engine.personality.terms import KINDS, WORD, TermCounts, count_terms
from engine.personality.training.anchors import Anchors, anchor_features
from engine.personality.training.corpus import Corpus
from engine.personality.training.measures import auc, separation
from engine.personality.training.ridge import DualRidge, Setting
from engine.text.tokens import tokenize

FOLDS = 5

_PENALTIES = (0.6, 1.2, 2.5, 5.0, 10.0, 20.0)
_STYLE_SHARES = (0.003, 0.01, 0.03, 0.1, 0.3)
_ANCHOR_WEIGHT = 1000.0  # in authors
_LENGTHS = (25, 50, 100, 150, 200, 300, 500, 1000)
_USEFUL_SHARE = 0.5  # a text is long enough once the AUC is this far from chance towards that of whole texts

Features = dict[str, scipy.sparse.csr_matrix]
Progress = Callable[[str], object]


@dataclass(frozen=True)
class Authors:
    """The training rows of several files. Each file counts alike, however many authors it has."""

    texts: list[str]
    labels: NDArray[np.bool_]
    files: list[NDArray[np.bool_]]  # each file's rows
    folds: NDArray[np.int64]

    @classmethod
    def of(cls, corpora: Sequence[Corpus], *, seed: int) -> "Authors":
        file = np.repeat(np.arange(len(corpora)), [(~corpus.held_out).sum() for corpus in corpora])
        return cls(
            texts=[text for corpus in corpora for text in corpus.texts[~corpus.held_out]],
            labels=np.vstack([corpus.labels[~corpus.held_out] for corpus in corpora]),
            files=[file == index for index in range(len(corpora))],
            folds=np.random.default_rng(seed).permutation(len(file)) % FOLDS,
        )

    def mean(self, measure: Callable[..., NDArray[np.float64]], scores: NDArray[np.floating]) -> NDArray[np.float64]:
        return np.mean([measure(self.labels[rows], scores[rows]) for rows in self.files], axis=0)

    def out_of_fold(self, features: Features, fold_weights: Sequence[ByKind]) -> NDArray[np.float64]:
        """Each author's score by the weights that did not see them."""
        by_fold = np.array([np.sum([features[k] @ weights[k] for k in KINDS], axis=0) for weights in fold_weights])
        levels = by_fold.mean(axis=1, keepdims=True, dtype=np.float64)  # each fold has an intercept of its own
        return (by_fold - levels + levels.mean(axis=0))[self.folds, np.arange(len(self.folds))]


def fit_family(
    corpora: Sequence[Corpus], anchors: Anchors, *, seed: int, progress: Progress
) -> tuple[FamilyModel, dict[str, Any]]:
    """The model, and what cross-validation measured."""
    authors = Authors.of(corpora, seed=seed)
    progress("Counting terms")
    counts = count_terms(tokenize(authors.texts))
    vocabulary = Vocabulary.fit(counts)
    features = vocabulary.features(counts)

    progress("Comparing authors")
    ridge = _ridge(authors, features, anchor_features(anchors, vocabulary))
    folds = np.append(authors.folds, np.full(len(anchors), -1))
    setting, fold_duals = _tune(ridge, authors, folds, progress)
    fold_weights = [ridge.weights(duals, setting) for duals in fold_duals]
    # The folds' mean is as accurate as a refit on all rows, and it is on the scale that the calibration measures.
    weights = {kind: np.mean([fold[kind] for fold in fold_weights], axis=0) for kind in KINDS}

    progress("Calibrating by length")
    scores = authors.out_of_fold(features, fold_weights)
    by_length = {float(np.median(counts.words)): scores} | dict(_shortened(authors, counts, vocabulary, fold_weights))
    calibration, length_report = calibrate(authors, by_length)

    rates = {kind: per_word(counts.blocks[kind].count(vocabulary.terms[kind]), counts.words) for kind in KINDS}
    slopes = {kind: _slopes(rates[kind], features[kind]) for kind in KINDS}
    rate_scores = authors.out_of_fold(
        rates, [{k: fold[k] * slopes[k][:, None] for k in KINDS} for fold in fold_weights]
    )
    model = FamilyModel(
        vocabulary=vocabulary,
        weights=weights,
        calibration=calibration,
        slopes=slopes,
        rate_gains=authors.mean(separation, rate_scores)[1],
        word_rates=_column_means(rates[WORD]).astype(np.float32),
    )
    return model, {
        "setting": setting._asdict(),
        "anchors": len(anchors),
        **length_report,
        "files": [
            {
                "name": corpus.name,
                "authors": int(rows.sum()),
                "auc": auc(authors.labels[rows], scores[rows]).round(4).tolist(),
                "auc_from_rates": auc(authors.labels[rows], rate_scores[rows]).round(4).tolist(),
            }
            for corpus, rows in zip(corpora, authors.files, strict=True)
        ],
    }


def calibrate(authors: Authors, by_length: dict[float, NDArray[np.float64]]) -> tuple[Calibration, dict[str, Any]]:
    """From unseen authors' scores at several lengths: the calibration, and a report with the fewest useful words."""
    lengths = sorted(by_length)
    offsets, gains = np.stack([authors.mean(separation, by_length[length]) for length in lengths], axis=1)
    aucs = np.array([authors.mean(auc, by_length[length]).mean() for length in lengths])
    useful = aucs >= min(0.5 + _USEFUL_SHARE * (aucs[-1] - 0.5), aucs[-1])
    return Calibration(np.array(lengths), offsets, gains), {
        "min_words": round(lengths[useful.argmax()]),
        "auc_by_length": [[round(length), round(area, 4)] for length, area in zip(lengths, aucs, strict=True)],
    }


def _ridge(authors: Authors, features: Features, anchors: Features) -> DualRidge:
    """Labels are centred within each file, so that nothing is learned from which types a forum attracts."""
    targets, row_weights = np.zeros(authors.labels.shape), np.zeros(len(authors.labels))
    for rows in authors.files:
        targets[rows] = authors.labels[rows] - authors.labels[rows].mean(axis=0)
        row_weights[rows] = min(map(np.sum, authors.files)) / rows.sum()
    n_anchors = anchors[WORD].shape[0]
    return DualRidge(
        {kind: scipy.sparse.vstack([features[kind], anchors[kind]], format="csr") for kind in KINDS},
        np.pad(targets, [(0, n_anchors), (0, 0)]),
        np.append(row_weights, np.full(n_anchors, _ANCHOR_WEIGHT)),
    )


def _tune(
    ridge: DualRidge, authors: Authors, folds: NDArray[np.int64], progress: Progress
) -> tuple[Setting, list[NDArray[np.float32]]]:
    """The best penalty, then the best share for the styles; and each fold's dual coefficients with them."""

    @cache
    def cross_validate(setting: Setting) -> tuple[float, list[NDArray[np.float32]]]:
        progress(f"Trying penalty {setting.penalty}, style share {setting.style_share}")
        kernel = ridge.kernel(setting)
        fold_duals = [ridge.solve(kernel, setting.penalty, folds != fold) for fold in range(FOLDS)]
        scores = np.array([kernel @ duals for duals in fold_duals])[authors.folds, np.arange(len(authors.folds))]
        return float(authors.mean(auc, scores).mean()), fold_duals

    def best_of(settings: Iterable[Setting]) -> Setting:
        return max(settings, key=lambda setting: cross_validate(setting)[0])

    penalty = best_of(Setting(penalty, _STYLE_SHARES[1]) for penalty in _PENALTIES).penalty
    setting = best_of(Setting(penalty, share) for share in _STYLE_SHARES)
    return setting, cross_validate(setting)[1]


def _shortened(
    authors: Authors, whole: TermCounts, vocabulary: Vocabulary, fold_weights: Sequence[ByKind]
) -> Iterator[tuple[float, NDArray[np.float64]]]:
    """Out-of-fold scores of the texts' first words, for each length that most authors exceed."""
    for length in _LENGTHS:
        if length < np.median(whole.words):
            counts = count_terms(tokenize(" ".join(text.split(maxsplit=length)[:length]) for text in authors.texts))
            yield length, authors.out_of_fold(vocabulary.features(counts), fold_weights)


def _slopes(rates: scipy.sparse.csr_matrix, features: scipy.sparse.csr_matrix) -> NDArray[np.float32]:
    """Each column's least-squares slope of feature on rate."""
    mean_rate = _column_means(rates)
    covariance = _column_means(rates.multiply(features)) - mean_rate * _column_means(features)
    variance = _column_means(rates.multiply(rates)) - mean_rate**2
    return np.clip(covariance / np.maximum(variance, 1e-12), 0, np.finfo(np.float16).max).astype(np.float32)


def _column_means(matrix: scipy.sparse.csr_matrix) -> NDArray[np.float64]:
    return np.ones(matrix.shape[0]) @ matrix / matrix.shape[0]

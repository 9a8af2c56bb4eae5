"""The Personality Proxies paper's comparison of methods, on the same authors and validation rows."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.stats
from imblearn.over_sampling import ADASYN, SMOTE
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

from engine.personality.training.encodings import kept
from engine.personality.training.fit import Progress
from engine.personality.training.measures import auc_intervals
from engine.personality.training.task import Recipe, Task, joined
from engine.personality.training.transformer import Study, columns_of
from engine.personality.traits import FAMILIES, TRAITS

NETWORK = "Network"

_WITHOUT = {
    "pooled": "[CLS] and layer means",
    "cnn": "the CNN",
    "lstm": "the LSTM",
    "counts": "tag counts",
    "pieces": "word-piece weights",
}
_CLASSIFIERS: dict[str, Any] = {
    "Logistic regression": partial(LogisticRegression, C=0.003, max_iter=500),
    "SVM": SVC,
    "Naive Bayes": GaussianNB,
    "XGBoost": partial(XGBClassifier, n_estimators=120, max_depth=3, eta=0.06, colsample_bytree=0.2, max_bin=32),
}
_RESAMPLERS = {"": None, ", SMOTE": SMOTE, ", ADASYN": ADASYN}
_BALANCED = 0.8  # of the larger class; ADASYN has nothing to add above it
_FIRST_OR_LAST = {  # chunks from the start and from the end; a chunk is about 128 word pieces
    "first 256 pieces": (2, 0),
    "first 512 pieces": (4, 0),
    "last 512 pieces": (0, 4),
    "first and last 256 pieces": (2, 2),
}

Scores = Iterator[tuple[str, NDArray[np.float64]]]  # a method's (n_authors, n_traits); above 0 is a trait's high side


def compare(study: Study, task: Task, recipe: Recipe, *, progress: Progress) -> list[dict[str, Any]]:
    """A row per family and method: mean `auc` from `low` to `high`, `balanced_accuracy`, and McNemar's `p`."""
    methods = dict(_networks(study, task, recipe, progress)) | dict(_classifiers(study, task, recipe.seed, progress))
    table = []
    for family in FAMILIES:
        rows = study.rows_of(family) & study.validates
        labels = study.labels(family, rows)
        own = {name: scores[rows][:, columns_of(family)] for name, scores in methods.items()}
        for name, scores in own.items():
            right = (scores > 0) == labels
            area, low, high = auc_intervals(labels, scores, seed=recipe.seed)[-1]
            recalls = [(right & side).sum(axis=0) / np.maximum(side.sum(axis=0), 1) for side in (labels, ~labels)]
            p = mcnemar(right, (own[NETWORK] > 0) == labels)
            figures = {"auc": area, "low": low, "high": high, "balanced_accuracy": np.mean(recalls), "p": p}
            table.append({"family": family, "method": name} | {key: round(float(x), 4) for key, x in figures.items()})
    return table


def mcnemar(first_right: NDArray[np.bool_], second_right: NDArray[np.bool_]) -> float:
    """The exact two-sided p of two methods being right equally often."""
    only_first, differing = int((first_right & ~second_right).sum()), int((first_right != second_right).sum())
    return float(scipy.stats.binomtest(only_first, differing).pvalue) if differing else 1.0


def _networks(study: Study, task: Task, recipe: Recipe, progress: Progress) -> Scores:
    logits = study.run(task, recipe)["logits"]
    yield NETWORK, study.by_author(logits)
    yield "Compact model", study.by_author(task.lessons)
    before, after = study.places()
    for name, (first, last) in _FIRST_OR_LAST.items():
        yield f"Network, {name}", study.by_author(logits, (before < first) | (after < last))
    variants = {
        f"Network without {name}": recipe._replace(branches=tuple(own for own in recipe.branches if own != branch))
        for branch, name in _WITHOUT.items()
    }
    variants["Network without the teacher"] = recipe._replace(distillation=0)
    variants["Network, focal loss"] = recipe._replace(loss="focal")
    for name, variant in variants.items():
        progress(name)
        yield name, study.by_author(study.run(task, variant)["logits"])


def _classifiers(study: Study, task: Task, seed: int, progress: Progress) -> Scores:
    """On frozen embeddings: the mean of the encoder's last layer over all of an author's text."""
    embeddings = study.by_author(joined(task.shards, "summaries")[:, -2])
    labelled = (task.trains & (study.file >= 0))[:, None] & ~np.isnan(task.targets)

    def scores_of(classifier: str, resampler: str) -> dict[str, NDArray[np.float64]]:
        scores = np.zeros((len(embeddings), len(TRAITS)))
        for trait, rows in enumerate(labelled.T):
            features = StandardScaler().fit(embeddings[rows]).transform(embeddings)
            model = _CLASSIFIERS[classifier]().fit(
                *_resampled(features[rows], task.targets[rows, trait], resampler, seed)
            )
            scores[study.validates, trait] = _margins(model, features[study.validates])
        return {"scores": scores}

    for classifier in _CLASSIFIERS:
        for resampler in _RESAMPLERS:
            progress(name := classifier + resampler)
            key = (name, seed, [path.name for path in task.shards], labelled.tobytes(), task.targets.tobytes())
            with np.load(
                kept(study.projection.parent, "rival", key, partial(scores_of, classifier, resampler))
            ) as made:
                yield name, made["scores"]


def _resampled(features: NDArray[np.float64], labels: NDArray[np.float32], resampler: str, seed: int) -> Any:
    method, sizes = _RESAMPLERS[resampler], np.bincount(labels.astype(int), minlength=2)
    if method is None or sizes.min() > _BALANCED * sizes.max() or sizes.min() <= 5:  # both need five neighbours
        return features, labels
    return method(random_state=seed).fit_resample(features, labels)


def _margins(model: Any, features: NDArray[np.float64]) -> NDArray[np.float64]:
    if isinstance(model, GaussianNB):  # its probabilities round to 0 and 1
        return np.diff(model.predict_joint_log_proba(features))[:, 0]
    if isinstance(model, XGBClassifier):
        return model.predict(features, output_margin=True)
    return model.decision_function(features)

"""Training the reader from the start: the vocabulary, the teacher, the student and the thresholds."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch

from engine.reader import networks
from engine.reader.outputs import VECTOR_SIZE
from engine.reader.pieces import Vocabulary
from engine.reader.training import base, corpus, examples, export, student, teacher
from engine.reader.training.calibration import calibrate
from engine.reader.training.fitting import Progress
from engine.reader.training.labels import read_labels
from engine.reader.training.models import Teacher
from engine.reader.training.scales import fix_scales
from engine.text.tokens import tokenize

_TEACHER_EPOCHS, _STUDENT_EPOCHS = 4, 3
_PHRASES = 15_000
_LABEL_REPEATS = 3  # in each of the student's epochs
_TEXTS_AT_ONCE = 5000
_SCALED_ON = 300  # sentences


def train(data: Path, out: Path, *, seed: int, progress: Progress) -> None:
    """`data` holds the sets of `corpus.SOURCES`."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    out.mkdir(parents=True, exist_ok=True)
    labels, texts = read_labels(data), corpus.distillation_texts(data, rng)
    training = labels[~labels["development"]]
    base.write_vocabulary(out)
    progress(f"Fine-tuning the teacher on {len(training):,} sentences")
    train_teacher(training, corpus.phrases(texts, _PHRASES, rng), out, rng, progress)
    progress(f"Distilling the student on {len(texts):,} texts")
    train_student(training, texts, out, rng, progress)
    progress(f"Thresholds: {calibrate(out, labels).thresholds}")


def train_teacher(
    labels: pd.DataFrame, phrases: list[str], folder: Path, rng: np.random.Generator, progress: Progress
) -> None:
    """The `phrases` have no labels. They keep the teacher able to embed a search query."""
    vocabulary, network = Vocabulary(folder), Teacher()
    shown = examples.join([examples.labelled(labels, vocabulary), examples.whole_texts(phrases, vocabulary)[0]])
    embeddings = teacher.meanings(network, shown, vocabulary)
    shown = shown._replace(vectors=teacher.start_vectors(network, embeddings).transform(embeddings).astype(np.float16))
    teacher.fine_tune(network, shown, [np.arange(len(shown.lengths))] * _TEACHER_EPOCHS, vocabulary, rng, progress)
    export.export_teacher(network, folder)
    sample = labels["text"].sample(min(_SCALED_ON, len(labels)), random_state=rng).tolist()
    fix_scales(folder, vocabulary, examples.whole_texts(sample, vocabulary)[0])


def train_student(
    labels: pd.DataFrame, texts: list[str], folder: Path, rng: np.random.Generator, progress: Progress
) -> None:
    vocabulary = Vocabulary(folder)
    network = networks.Teacher(folder, vocabulary)
    # A vector of zeros adds nothing to the loss.
    parts = [examples.labelled(labels, vocabulary)._replace(vectors=np.zeros((len(labels), VECTOR_SIZE), np.float16))]
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        progress(f"The teacher has read {start:,} texts")
        parts.append(student.taught(network, vocabulary.cut(tokenize(texts[start : start + _TEXTS_AT_ONCE]))))
    shown = examples.join(parts)
    epoch = np.concatenate([np.arange(len(shown.lengths)), *[np.arange(len(labels))] * (_LABEL_REPEATS - 1)])
    rows = student.shift_rows(shown, vocabulary)
    export.export_student(
        *student.distil(shown, [epoch] * _STUDENT_EPOCHS, rows, vocabulary, rng, progress), rows, folder
    )

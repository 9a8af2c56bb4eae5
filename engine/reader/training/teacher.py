"""Fine-tuning the teacher on the labelled sentences."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.decomposition import PCA

from engine.reader.batching import by_length, piece_grid
from engine.reader.outputs import VECTOR_SIZE
from engine.reader.pieces import Vocabulary
from engine.reader.training.examples import Examples
from engine.reader.training.fitting import Progress, fit, half_precision, tensor
from engine.reader.training.models import TEACHER_WIDTH, Logits, Teacher

_RATE, _HEAD_RATE = 1.2e-4, 2e-3
_BATCH_PIECES = 512
_VECTOR_WEIGHT = 1.5
_DROPPED_PIECES = 0.04


def meanings(teacher: Teacher, examples: Examples, vocabulary: Vocabulary) -> NDArray[np.float32]:
    """(n_sentences, 384): the encoder's sentence embeddings. Take them before fine-tuning, which should keep them."""
    found, bounds = np.zeros((len(examples.lengths), TEACHER_WIDTH), np.float32), examples.bounds
    teacher.eval()
    with torch.inference_mode(), half_precision():
        for batch in by_length(examples.lengths, 2 * _BATCH_PIECES):
            grid = piece_grid(bounds, batch)
            states = teacher.encode(tensor(vocabulary.vectors(examples.ids[grid])), tensor(examples.capitalised[grid]))
            found[batch] = torch.nn.functional.normalize(states.float().mean(dim=1))
    return found


def start_vectors(teacher: Teacher, embeddings: NDArray[np.float32]) -> PCA:
    """Search vectors are the embeddings' principal components; the teacher's head starts as that projection."""
    components = PCA(VECTOR_SIZE, random_state=0).fit(embeddings)
    with torch.no_grad():
        teacher.heads.vectors.weight[:] = tensor(components.components_)
        teacher.heads.vectors.bias[:] = 0
    return components


def fine_tune(
    teacher: Teacher,
    examples: Examples,
    epochs: Sequence[NDArray[np.int64]],
    vocabulary: Vocabulary,
    rng: np.random.Generator,
    progress: Progress,
) -> None:
    def forward(batch: Examples) -> Logits:
        kept = rng.random((*batch.ids.shape, 1)) >= _DROPPED_PIECES
        return teacher(tensor(vocabulary.vectors(batch.ids) * kept), tensor(batch.capitalised))

    heads = [teacher.capital, *teacher.heads.parameters()]
    encoder = [weight for weight in teacher.parameters() if all(weight is not head for head in heads)]
    groups = [{"params": encoder, "lr": _RATE}, {"params": heads, "lr": _HEAD_RATE}]
    teacher.train()
    fit(
        forward,
        [torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)],
        examples,
        epochs,
        batch_pieces=_BATCH_PIECES,
        vector_weight=_VECTOR_WEIGHT,
        rng=rng,
        progress=progress,
    )
    teacher.eval()

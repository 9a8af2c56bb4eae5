"""The loss and the optimiser's loop, which teacher and student share."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from engine.reader.batching import by_length
from engine.reader.training.examples import Examples, take
from engine.reader.training.models import Logits

Progress = Callable[[str], None]

# Weights of the losses, against that of a sentence's points.
_CUE, _TAG, _OPINION, _SENTIMENT = 0.3, 0.3, 0.2, 0.5
_WARM_UP = 0.04
_BATCHES_A_STEP = 2  # of different lengths
_REPORTS = 40


def tensor(array: NDArray[np.generic]) -> Tensor:
    return torch.from_numpy(array.astype(np.float32))


def half_precision() -> torch.autocast:
    """bfloat16 is three times as fast where the processor has it, and far slower elsewhere."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def loss(logits: Logits, batch: Examples, vector_weight: float) -> Tensor:
    """Summed over the sentences. The cue's term asks that a point be told by the pieces that were marked for it."""
    known = tensor(~np.isnan(batch.points[:, 0]))
    points = tensor(batch.points).nan_to_num()
    pooled = logits.points.logsumexp(dim=1)
    total = functional.binary_cross_entropy_with_logits(pooled, points, known[:, None], reduction="sum")

    sentence, point = np.nonzero(batch.cue_starts < batch.cue_stops)
    position = np.arange(batch.ids.shape[1])
    outside = (position < batch.cue_starts[sentence, point, None]) | (
        position >= batch.cue_stops[sentence, point, None]
    )
    in_cue = logits.points[sentence, :, point].masked_fill(torch.from_numpy(outside), -torch.inf).logsumexp(dim=1)
    total += _CUE * (points[sentence, point] * (pooled[sentence, point] - in_cue)).sum()

    total -= _TAG * (tensor(batch.tags) * logits.tags.log_softmax(dim=2)).sum()
    total -= _OPINION * (tensor(batch.opinions) * logits.opinions.log_softmax(dim=2)).sum()
    total += _SENTIMENT * (known * (logits.sentiment - tensor(batch.sentiment)) ** 2).sum()
    return total + vector_weight * (1 - functional.cosine_similarity(logits.vectors, tensor(batch.vectors))).sum()


def fit(
    forward: Callable[[Examples], Logits],
    optimisers: Sequence[torch.optim.Optimizer],
    examples: Examples,
    epochs: Sequence[NDArray[np.int64]],
    *,
    batch_pieces: int,
    vector_weight: float,
    rng: np.random.Generator,
    progress: Progress,
) -> None:
    """Each of `epochs` lists the sentences to go through. The learning rates rise, then fall linearly to 0."""
    plan: list[NDArray[np.int64]] = []
    for sentences in epochs:
        order = rng.permutation(sentences)
        alike = by_length(examples.lengths[order], batch_pieces)
        plan += [order[alike[at]] for at in rng.permutation(len(alike))]
    n_steps, bounds = len(plan) // _BATCHES_A_STEP, examples.bounds
    sentences_a_step = sum(map(len, plan)) / n_steps

    def rate(step: int) -> float:
        return min((step + 1) / (_WARM_UP * n_steps), 1 - step / n_steps)

    schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, rate) for optimiser in optimisers]
    clipped = [weight for group in optimisers[0].param_groups for weight in group["params"]]
    recent = []
    for step in range(n_steps):
        for sentences in plan[step * _BATCHES_A_STEP : (step + 1) * _BATCHES_A_STEP]:
            batch = take(examples, bounds, sentences)
            with half_precision():
                logits = forward(batch)
            mean = loss(logits, batch, vector_weight) / sentences_a_step
            mean.backward()
            recent.append(mean.item() * _BATCHES_A_STEP)
        torch.nn.utils.clip_grad_norm_(clipped, 5.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        if (step + 1) % max(n_steps // _REPORTS, 1) == 0:
            progress(f"step {step + 1} of {n_steps}, loss {np.mean(recent):.3f}")
            recent.clear()

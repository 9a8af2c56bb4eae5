"""Training a network by gradient descent. It imports torch, so it runs in a worker process."""

import numpy as np
import torch
from torch import Tensor

from engine.personality.training.encodings import Arrays
from engine.personality.training.task import Recipe, Task, joined
from engine.personality.transformer.network import Examples, Network
from engine.personality.transformer.precision import device

_AUTHORS_PER_STEP = 16
_FOCUS = 2  # the focal loss's gamma
# Multiples of the learning rate: the first has so many inputs that a full step overshoots; the second's are tiny.
_PACE = {"outputs.pooled.weight": 0.1, "piece_weights": 500.0}


def train_network(task: Task, recipe: Recipe) -> Arrays:
    """The trained network's arrays, and its `logits` for every chunk.

    An author's logits are the mean of their chunks', as in use. Labels judge that mean; the teacher, each chunk.
    """
    examples = Examples(task.encoded(), joined(task.tag_shards, "tags"))
    torch.manual_seed(recipe.seed)
    rng = np.random.default_rng(recipe.seed)
    encoded = examples.encoded
    network = Network(encoded.summaries[0].size, encoded.states.shape[1], encoded.pieces.max() + 2, recipe.branches)
    network.to(device())
    chunks_of = np.split(np.arange(len(examples)), np.searchsorted(task.author, np.arange(1, len(task.trains))))
    authors = np.intersect1d(np.flatnonzero(task.trains), task.author)
    batches = [
        batch
        for _ in range(recipe.epochs)
        for batch in np.array_split(rng.permutation(authors), max(len(authors) // _AUTHORS_PER_STEP, 1))
    ]
    optimiser = torch.optim.Adam(
        {"params": [parameter], "lr": recipe.rate * _PACE.get(name, 1)}
        for name, parameter in network.named_parameters()
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        chunks = np.concatenate([chunks_of[author] for author in batch])
        logits = network(examples.take(chunks, device()))
        means = torch.stack([own.mean(0) for own in logits.split([len(chunks_of[author]) for author in batch])])
        loss = _label_loss(means, _tensor(task.targets[batch]), _tensor(task.weights[batch]), recipe)
        loss = loss + recipe.distillation * (logits - _tensor(task.lessons[chunks])).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.arrays() | {"logits": network.logits(examples, np.arange(len(examples)))}


def _tensor(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(device())


def _label_loss(logits: Tensor, targets: Tensor, class_weights: Tensor, recipe: Recipe) -> Tensor:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    losses = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    if recipe.loss == "focal":  # scaled to weigh an even guess as the other loss does
        return (losses * (2 * (targets - logits.sigmoid()).abs()) ** _FOCUS)[known].mean()
    return (losses * class_weights)[known].mean()

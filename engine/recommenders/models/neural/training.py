"""The training loop. It imports torch, so only a worker process may import it."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.optim.adam import adam

from engine.recommenders.models.neural.job import TrainingSettings

LEAST_GAIN = 1e-4
SMALLEST_BATCH = 128
BATCHES = 24
"""In an epoch, whatever the file's size: each step touches every embedding, so more steps would cost quadratic time."""


def train(
    network: nn.Module,
    inputs: Sequence[np.ndarray],
    targets: np.ndarray,
    checked: np.ndarray,
    options: TrainingSettings,
    *,
    seed: int,
) -> dict[str, np.ndarray]:
    """Fit `network(*inputs)` to `targets` (n,) by squared error. Returns the weights of the best epoch.

    The rows in the mask `checked` are set aside to find that epoch, and training stops `patience` epochs after it.
    """
    rng = np.random.default_rng(seed)
    tensors, wanted = [torch.tensor(values) for values in inputs], torch.tensor(targets, dtype=torch.float32)
    checking, learning = np.flatnonzero(checked), np.flatnonzero(~checked)

    def loss_of(rows: np.ndarray) -> torch.Tensor:
        return nn.functional.mse_loss(network(*(tensor[rows] for tensor in tensors)), wanted[rows])

    optimiser = _Adam(network, options)
    n_batches = min(BATCHES, math.ceil(len(learning) / SMALLEST_BATCH))
    best_loss, best_epoch, weights = math.inf, 0, {}
    for epoch in range(options.epochs):
        network.train()
        rate = options.learning_rate / 2 ** (epoch // (options.halve_every or options.epochs))
        for batch in np.array_split(rng.permutation(learning), n_batches):
            optimiser.step(loss_of(batch), rate)
        network.eval()
        with torch.no_grad():
            loss = loss_of(checking).item()
        if loss < best_loss * (1 - LEAST_GAIN):
            best_loss, best_epoch = loss, epoch
            weights = {name: tensor.numpy().copy() for name, tensor in network.state_dict().items()}
        elif epoch - best_epoch >= options.patience:
            break
    return weights


class _Adam:
    """torch's Adam through its functional form. The class imports torch's compiler, which outlasts the training."""

    def __init__(self, network: nn.Module, options: TrainingSettings) -> None:
        self._parameters = list(network.parameters())
        self._decays = [options.weight_decay * ("embedding" in name) for name, _ in network.named_parameters()]
        self._means, self._squares = ([torch.zeros_like(each) for each in self._parameters] for _ in range(2))
        self._steps = [torch.zeros(()) for _ in self._parameters]

    def step(self, loss: torch.Tensor, rate: float) -> None:
        gradients = list(torch.autograd.grad(loss, self._parameters))
        with torch.no_grad():
            for gradient, parameter, decay in zip(gradients, self._parameters, self._decays, strict=True):
                if decay:
                    gradient.add_(parameter, alpha=decay)
            adam(
                *(self._parameters, gradients, self._means, self._squares, [], self._steps),
                fused=True,
                lr=rate,
                weight_decay=0,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )

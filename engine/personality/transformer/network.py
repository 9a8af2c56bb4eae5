"""The trained part of the transformer model: the branches over the frozen encoder and the tags."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.personality.traits import TRAITS
from engine.personality.transformer.design import BRANCHES, Encoded
from engine.personality.transformer.tags import N_TAG_IDS, PADDING

_FILTERS, _KERNEL, _TAG_WIDTH, _LSTM_WIDTH = 64, 3, 12, 24
_BATCH_CHUNKS = 256


class Inputs(NamedTuple):
    """A batch of chunks."""

    summaries: Tensor  # (n, n_summaries)
    states: Tensor  # (n, length, n_components); every chunk repeats its last piece, so padding changes no maximum
    pieces: Tensor  # (n, length)
    piece_shares: Tensor  # (n, length): 1 / the chunk's length, and 0 in the padding
    tags: Tensor  # (n, CHUNK_TOKENS)


class Examples:
    """Encoded and tagged chunks, to draw batches from."""

    def __init__(self, encoded: Encoded, tags: NDArray[np.uint8]) -> None:
        self.encoded, self.tags = encoded, tags
        self._starts = np.cumsum(encoded.lengths) - encoded.lengths

    def __len__(self) -> int:
        return len(self.tags)

    def take(self, chunks: NDArray[np.integer], device: torch.device) -> Inputs:
        lengths = self.encoded.lengths[chunks, None]
        places = np.arange(lengths.max() + _KERNEL)
        pieces = self._starts[chunks, None] + np.minimum(places, lengths - 1)
        return Inputs(
            torch.from_numpy(self.encoded.summaries[chunks]).to(device).flatten(1).float(),
            torch.from_numpy(self.encoded.states[pieces]).to(device).float(),
            torch.from_numpy(self.encoded.pieces[pieces]).to(device).long(),
            torch.from_numpy((places < lengths) / lengths).float().to(device),
            torch.from_numpy(self.tags[chunks]).to(device).long(),
        )


class Network(nn.Module):
    """Nine logits for a chunk: a linear layer over the chosen branches, written as a sum of one layer for each."""

    def __init__(
        self, n_summaries: int, n_components: int, n_pieces: int, branches: Collection[str] = BRANCHES
    ) -> None:
        """A piece whose id is `n_pieces - 1` or more is one that training never met."""
        super().__init__()
        self.piece_weights = nn.Parameter(torch.zeros(n_pieces, len(TRAITS)), requires_grad="pieces" in branches)
        self.convolution = nn.Conv1d(n_components, _FILTERS, _KERNEL)
        self.tag_vectors = nn.Embedding(N_TAG_IDS, _TAG_WIDTH)
        self.lstm = nn.LSTM(_TAG_WIDTH, _LSTM_WIDTH, batch_first=True)
        widths = {"pooled": n_summaries, "cnn": _FILTERS, "lstm": _LSTM_WIDTH, "counts": N_TAG_IDS}
        branches = [name for name in branches if name in widths]
        self.norms = nn.ModuleDict(
            {name: nn.BatchNorm1d(widths[name], momentum=0.02, affine=False) for name in branches}
        )
        self.outputs = nn.ModuleDict({name: nn.Linear(widths[name], len(TRAITS)) for name in branches})
        for parameter in self.outputs.parameters():
            nn.init.zeros_(parameter)

    def forward(self, inputs: Inputs) -> Tensor:
        logits = [output(self.norms[name](self.branch(name, inputs))) for name, output in self.outputs.items()]
        pieces = inputs.pieces.clamp(max=len(self.piece_weights) - 1)
        by_piece = nn.functional.embedding_bag(
            pieces, self.piece_weights, mode="sum", per_sample_weights=inputs.piece_shares
        )
        return torch.stack([*logits, by_piece]).sum(dim=0)

    def branch(self, name: str, inputs: Inputs) -> Tensor:
        if name == "pooled":
            return inputs.summaries
        if name == "cnn":
            return self.convolution(inputs.states.transpose(1, 2)).max(dim=2).values
        real = (inputs.tags != PADDING).float()
        shares = real / real.sum(dim=1, keepdim=True)
        if name == "lstm":
            return (self.lstm(self.tag_vectors(inputs.tags))[0] * shares[..., None]).sum(dim=1)
        return shares.new_zeros(len(shares), N_TAG_IDS).scatter_add_(1, inputs.tags, shares)

    @torch.inference_mode()
    def logits(self, examples: Examples, chunks: NDArray[np.integer]) -> NDArray[np.float32]:
        """(len(chunks), n_traits)"""
        self.eval()
        device = self.convolution.weight.device
        batches = (chunks[at : at + _BATCH_CHUNKS] for at in range(0, len(chunks), _BATCH_CHUNKS))
        logits = [self(examples.take(batch, device)).cpu().numpy() for batch in batches]
        return np.concatenate([np.empty((0, len(TRAITS)), np.float32), *logits])

    def arrays(self) -> dict[str, NDArray[np.generic]]:
        return {name: value.cpu().numpy() for name, value in self.state_dict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[np.generic]]) -> "Network":
        network = cls(
            arrays["outputs.pooled.weight"].shape[1],
            arrays["convolution.weight"].shape[1],
            len(arrays["piece_weights"]),
        )
        network.load_state_dict({name: torch.from_numpy(arrays[name]) for name in network.state_dict()})
        return network

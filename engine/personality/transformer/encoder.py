"""The frozen encoder."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from engine.errors import UserError
from engine.personality.transformer.design import Design, Encoded
from engine.personality.transformer.precision import Precision, convert, device, fastest

COMPONENTS = 96  # of the last layer, kept for the convolution

_MAX_PIECES = 192
_BATCH_PIECES = {"cpu": 640, "cuda": 32_768}  # on a processor, a batch that fits its cache is the fastest


class Encoder:
    def __init__(self, design: Design, precision: Precision | None = None) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = design.folder()
        try:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            available, config.num_hidden_layers = config.num_hidden_layers, design.layers
            model = transformers.AutoModel.from_pretrained(
                folder, config=config, use_safetensors=True, trust_remote_code=False
            )
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise design.missing() from error
        if design.layers > available:
            raise UserError(f"The encoder “{design.encoder}” has only {available} layers.")
        self.width = config.hidden_size
        self._layers = design.layers
        self._model = convert(model.eval(), precision or fastest())

    @torch.inference_mode()
    def encode(self, chunks: Sequence[str], projection: NDArray[np.float32]) -> Encoded:
        """`projection` is (width, n_components). Chunks of one length are batched together, so nothing is padded."""
        pieces = self._tokenizer(list(chunks), truncation=True, max_length=_MAX_PIECES)["input_ids"] if chunks else []
        lengths = np.array([len(ids) for ids in pieces], np.int64)
        starts = np.cumsum(lengths) - lengths
        summaries = np.empty((len(pieces), self._layers + 2, self.width), np.float16)
        states = np.empty((lengths.sum(), projection.shape[1]), np.float16)
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for batch in np.array_split(alike, -(-len(alike) * length // _BATCH_PIECES[device().type])):
                ids = torch.tensor([pieces[index] for index in batch], device=device())
                layers = [layer.float() for layer in self._model(ids, output_hidden_states=True).hidden_states]
                summaries[batch] = (
                    torch.stack([*(layer.mean(1) for layer in layers), layers[-1][:, 0]], 1).cpu().numpy()
                )
                states[starts[batch, None] + np.arange(length)] = layers[-1].cpu().numpy() @ projection
        return Encoded(summaries, states, np.fromiter(chain.from_iterable(pieces), np.int32), lengths)

    def principal_axes(self, chunks: Sequence[str]) -> NDArray[np.float32]:
        """(width, n_components): the last layer's main directions on these chunks, each scaled to unit variance."""
        states = self.encode(chunks, np.eye(self.width, dtype=np.float32)).states.astype(np.float32)
        variances, axes = np.linalg.eigh(np.cov(states.T))
        return (axes / np.sqrt(np.maximum(variances, 1e-6)))[:, -COMPONENTS:].astype(np.float32)


load_encoder = lru_cache(maxsize=1)(Encoder)

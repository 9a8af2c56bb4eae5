"""The pretrained encoder that the teacher starts from, and the vocabulary made from it."""

import re
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from engine.hub import model_folder
from engine.reader.pieces import LEVELS, PIECES_FILE, VECTORS_FILE

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WEIGHTS, _PIECES = "model.safetensors", "sentencepiece.bpe.model"
WORD_VECTORS, POSITIONS = "embeddings.word_embeddings.weight", "embeddings.position_embeddings.weight"
START_ROW, END_ROW = 0, 2
# Scripts that are left out to save space: Armenian, those of India but Devanagari, and those from Lao to Mongolian.
_RARE_SCRIPT = re.compile("[\u0530-\u058f\u0980-\u0dff\u0e80-\u10ff\u1200-\u18af]")
_SPECIAL_ROWS = (3, START_ROW, END_ROW)  # of SentencePiece's <unk>, <s> and </s>; every later piece is one row on
_STEP = 0.335  # in standard deviations: the best uniform step for 16 levels of a normal variable (Max 1960)


def weights() -> dict[str, torch.Tensor]:
    """The encoder's weights. Its word vectors' mean is moved to the positions', so that they quantise better."""
    loaded = load_file(_download() / _WEIGHTS)
    mean = loaded[WORD_VECTORS].mean(dim=0)
    loaded[WORD_VECTORS] = loaded[WORD_VECTORS] - mean
    loaded[POSITIONS] = loaded[POSITIONS] + mean + loaded["embeddings.token_type_embeddings.weight"][0]
    return loaded


def write_vocabulary(folder: Path) -> None:
    model = ModelProto.FromString((_download() / _PIECES).read_bytes())
    kept = [index for index, piece in enumerate(model.pieces) if not _RARE_SCRIPT.search(piece.piece)]
    pieces = [model.pieces[index] for index in kept]
    del model.pieces[:]
    model.pieces.extend(pieces)
    model.normalizer_spec.add_dummy_prefix = model.normalizer_spec.remove_extra_whitespaces = False
    (folder / PIECES_FILE).write_bytes(model.SerializeToString())

    vectors = weights()[WORD_VECTORS].numpy()[[*_SPECIAL_ROWS, *(index + 1 for index in kept[len(_SPECIAL_ROWS) :])]]
    step = _STEP * np.sqrt(np.mean(vectors**2, axis=1))
    high, low = np.hsplit(np.floor(vectors / step[:, None] + LEVELS / 2).clip(0, LEVELS - 1).astype(np.uint8), 2)
    stored = np.empty(len(vectors), [("step", np.float32), ("codes", np.uint8, high.shape[1])])
    stored["step"], stored["codes"] = step, high * LEVELS + low
    np.save(folder / VECTORS_FILE, stored)


def _download() -> Path:
    return model_folder(NAME, needed=[_PIECES])

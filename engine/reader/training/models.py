"""The teacher and the student. Both read a batch of sentences of one length, so nothing is padded."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.reader.outputs import N_TAGS, OPINIONS, VECTOR_SIZE
from engine.reader.pieces import MAX_PIECES
from engine.reader.points import POINTS
from engine.reader.training import base

TEACHER_WIDTH, _TEACHER_LAYERS, _ATTENTION_HEADS = 384, 12, 12
STUDENT_WIDTH = 126  # the export pads it to lstm.WIDTH
_RARE_LOGIT = -8.0  # where a piece's logit for a point starts


class Logits(NamedTuple):
    points: Tensor  # (n_sentences, length, n_points); a sentence's logit is their log-sum-exp
    tags: Tensor  # (n_sentences, length, N_TAGS)
    opinions: Tensor  # (n_sentences, length, len(OPINIONS))
    sentiment: Tensor  # (n_sentences,)
    vectors: Tensor  # (n_sentences, VECTOR_SIZE)


class Heads(nn.Module):
    def __init__(self, width: int, pooled_width: int) -> None:
        super().__init__()
        self.pieces = nn.Linear(width, len(POINTS) + N_TAGS + len(OPINIONS))
        self.sentiment = nn.Linear(width, 1)
        self.vectors = nn.Linear(pooled_width, VECTOR_SIZE)
        nn.init.constant_(self.pieces.bias[: len(POINTS)], _RARE_LOGIT)

    def forward(self, states: Tensor, pooled: Tensor) -> Logits:
        with torch.autocast("cpu", enabled=False):
            states, pooled = states.float(), pooled.float()
            points, tags, opinions = self.by_piece(self.pieces(states))
            return Logits(points, tags, opinions, self.sentiment(states.mean(dim=1))[:, 0], self.vectors(pooled))

    @staticmethod
    def by_piece(logits: Tensor) -> tuple[Tensor, ...]:
        """Those of the points, the tags and the opinions."""
        return logits.split([len(POINTS), N_TAGS, len(OPINIONS)], dim=-1)


class _Layer(nn.Module):
    """A BERT layer with its pretrained weights."""

    def __init__(self, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()

        def loaded(module: nn.Module, *names: str) -> nn.Module:
            parts = ("weight", "bias")
            module.load_state_dict({p: torch.cat([weights[f"{prefix}{name}.{p}"] for name in names]) for p in parts})
            return module

        width = TEACHER_WIDTH
        self.attend = loaded(nn.Linear(width, 3 * width), *(f"attention.self.{n}" for n in ("query", "key", "value")))
        self.mix = loaded(nn.Linear(width, width), "attention.output.dense")
        self.mix_norm = loaded(nn.LayerNorm(width, eps=1e-12), "attention.output.LayerNorm")
        self.widen = loaded(nn.Linear(width, 4 * width), "intermediate.dense")
        self.narrow = loaded(nn.Linear(4 * width, width), "output.dense")
        self.narrow_norm = loaded(nn.LayerNorm(width, eps=1e-12), "output.LayerNorm")

    def forward(self, states: Tensor) -> Tensor:
        by_head = self.attend(states).reshape(
            states.shape[0], -1, 3, _ATTENTION_HEADS, TEACHER_WIDTH // _ATTENTION_HEADS
        )
        query, key, value = by_head.permute(2, 0, 3, 1, 4).unbind(0)
        attention = (query @ key.transpose(2, 3) * (_ATTENTION_HEADS / TEACHER_WIDTH) ** 0.5).softmax(dim=3)
        attended = (attention @ value).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.mix(attended))
        return self.narrow_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Teacher(nn.Module):
    """MiniLM (Wang et al. 2020), made multilingual by Reimers and Gurevych (2020), on the frozen piece vectors."""

    def __init__(self) -> None:
        super().__init__()
        weights = base.weights()
        self.edges = nn.Parameter(weights[base.WORD_VECTORS][[base.START_ROW, base.END_ROW]])
        self.positions = nn.Parameter(weights[base.POSITIONS][: MAX_PIECES + 2].clone())
        self.capital = nn.Parameter(torch.zeros(TEACHER_WIDTH))
        self.norm = nn.LayerNorm(TEACHER_WIDTH, eps=1e-12)
        self.norm.load_state_dict({part: weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")})
        self.layers = nn.Sequential(*(_Layer(weights, f"encoder.layer.{n}.") for n in range(_TEACHER_LAYERS)))
        self.dropout = nn.Dropout(0.1)
        self.heads = Heads(TEACHER_WIDTH, TEACHER_WIDTH)

    def encode(self, vectors: Tensor, capitalised: Tensor) -> Tensor:
        """(n_sentences, length + 2, 384), from piece vectors (n_sentences, length, 384)."""
        start, end = (edge.expand(vectors.shape[0], 1, TEACHER_WIDTH) for edge in self.edges.unbind(0))
        states = torch.cat([start, vectors + capitalised[:, :, None] * self.capital, end], dim=1)
        return self.layers(self.dropout(self.norm(states + self.positions[: states.shape[1]])))

    def forward(self, vectors: Tensor, capitalised: Tensor) -> Logits:
        states = self.encode(vectors, capitalised)
        return self.heads(self.dropout(states[:, 1:-1]), states.mean(dim=1))


class Student(nn.Module):
    """Two bidirectional LSTM layers, on inputs from `StudentInputs`."""

    def __init__(self, width: int = STUDENT_WIDTH) -> None:
        super().__init__()
        self.lower = nn.LSTM(width, width, bidirectional=True)
        self.upper = nn.LSTM(2 * width, width, bidirectional=True)
        self.pool = nn.Sequential(nn.Linear(5 * width, 256), nn.GELU())
        self.heads = Heads(2 * width, 256)

    def forward(self, inputs: Tensor, capitalised: Tensor) -> Logits:
        inputs = torch.cat([inputs, capitalised[:, :, None]], dim=2).transpose(0, 1)
        lower = self.lower(inputs)[0]
        upper = self.upper(lower)[0]
        pooled = self.pool(torch.cat([states.float().mean(dim=0) for states in (inputs, lower, upper)], dim=1))
        return self.heads((lower + upper).transpose(0, 1), pooled)


class StudentInputs(nn.Module):
    """A piece's vector, projected, plus a learned shift if the piece is frequent. Rare pieces share row 0."""

    def __init__(self, n_frequent: int) -> None:
        super().__init__()
        self.projection = nn.Linear(TEACHER_WIDTH, STUDENT_WIDTH - 1, bias=False)
        self.shifts = nn.Embedding(n_frequent + 1, STUDENT_WIDTH - 1, padding_idx=0, sparse=True)
        nn.init.normal_(self.projection.weight, std=1.0)
        nn.init.zeros_(self.shifts.weight)

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        return torch.tanh(self.projection(vectors) + self.shifts(rows))

"""The compact model: one linear model for each family of traits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.personality.calibration import Calibration
from engine.personality.features import Vocabulary
from engine.personality.files import COMPACT, SHIPPED, read_report, reading_model, weights_path
from engine.personality.terms import KINDS, TermCounts
from engine.personality.traits import FAMILIES

ByKind = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class FamilyModel:
    """Scores the MBTI or the Big Five traits."""

    vocabulary: Vocabulary
    weights: ByKind  # (n_terms, n_traits)
    calibration: Calibration
    slopes: ByKind  # (n_terms,): how a term's feature grows with its rate per word, among the training authors
    rate_gains: NDArray[np.float64]  # (n_traits,): turns a score made with the slopes into log-odds
    word_rates: NDArray[np.float32]  # each known word's share of the training text

    def log_odds(self, counts: TermCounts) -> NDArray[np.float64]:
        """(n_texts, n_traits), for texts that each hold all that is known of one author."""
        features = self.vocabulary.features(counts)
        return self.calibration.log_odds(np.sum([features[k] @ self.weights[k] for k in KINDS], axis=0), counts.words)

    def unit_weights(self, counts: TermCounts, kind: str) -> NDArray[np.float64]:
        """(n_units, n_traits): the model made linear in the rates of terms, so that short texts can be averaged.

        A text's log-odds, up to a constant, are the sum of these over its units, divided by its words.
        """
        weights = self.weights[kind] * self.slopes[kind][:, None] * self.rate_gains
        return counts.blocks[kind].membership(self.vocabulary.terms[kind]) @ weights

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"rate_gains": self.rate_gains, "word_rates": self.word_rates}
        for kind in KINDS:
            lines = "".join(f"{term}\n" for term in self.vocabulary.terms[kind].to_pylist())
            arrays[f"{kind}_terms"] = np.frombuffer(lines.encode(), np.uint8)
            for name, table in {
                "scales": self.vocabulary.scales,
                "weights": self.weights,
                "slopes": self.slopes,
            }.items():
                arrays[f"{kind}_{name}"] = table[kind].astype(np.float16)
        np.savez_compressed(path, **arrays, **vars(self.calibration))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            terms = {k: pa.array(arrays[f"{k}_terms"].tobytes().decode().split("\n")[:-1], pa.string()) for k in KINDS}
            scales, weights, slopes = (
                {kind: arrays[f"{kind}_{name}"].astype(np.float32) for kind in KINDS}
                for name in ("scales", "weights", "slopes")
            )
            return cls(
                vocabulary=Vocabulary(terms, scales),
                weights=weights,
                calibration=Calibration(arrays["lengths"], arrays["offsets"], arrays["gains"]),
                slopes=slopes,
                rate_gains=arrays["rate_gains"],
                word_rates=arrays["word_rates"],
            )


@dataclass(frozen=True)
class CompactModel:
    """Both families. Its scores have a column for each of `TRAITS`."""

    families: dict[str, FamilyModel]
    min_words: int

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> Self:
        with reading_model(folder, COMPACT):
            families = {family: FamilyModel.load(weights_path(folder, family)) for family in FAMILIES}
            return cls(families, max(read_report(folder, family)["min_words"] for family in FAMILIES))

    def log_odds(self, counts: TermCounts) -> NDArray[np.float64]:
        return np.hstack([model.log_odds(counts) for model in self.families.values()])

    def unit_weights(self, counts: TermCounts, kind: str) -> NDArray[np.float64]:
        return np.hstack([model.unit_weights(counts, kind) for model in self.families.values()])

    def review_scores(self, counts: TermCounts) -> NDArray[np.float64]:
        """(n_texts, n_traits) log-odds, up to a constant. Their word-weighted mean scores the texts joined."""
        totals = sum(counts.blocks[kind].counts @ self.unit_weights(counts, kind) for kind in KINDS)
        return totals / np.maximum(counts.words, 1)[:, None]

"""What the terms of another language mean, as English cues of the subjects. Cues then guide and name its topics.

A term means a cue if the reader keeps marking it as the word that makes a point ("ramah" makes "good service"), or if
the reader's vector for it lies close to the cue's ("parkir" lies by "parking").
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from engine.reader.model import shipped_reader
from engine.resources import read_toml
from engine.text.tokens import tokenize
from engine.topics.subjects import all_cues

CUE_OF_POINT: dict[str, str] = read_toml(Path(__file__).parent / "words" / "points.toml")
MIN_POINT_SHARE, MIN_POINT_USES = 0.3, 3  # of a term's uses, in which it makes one point
SAME, CLOSE = 0.9, 0.8  # cosines: a vector this near beats a point; one less near than CLOSE says nothing
MOST_VECTORS = 1000


def gloss_terms(terms: Mapping[int, str], uses: pd.DataFrame, points: pd.DataFrame | None) -> dict[str, list[int]]:
    """The terms that mean each cue. `terms` are by number, commonest first; `uses` is from `Vocabulary.locate`."""
    nearest = _by_vector(dict(list(terms.items())[:MOST_VECTORS]))
    meanings = {term: cue for term, (cue, cosine) in nearest.items() if cosine >= CLOSE}
    meanings |= {} if points is None else _by_point(uses[uses["term"].isin(terms)], points)
    meanings |= {term: cue for term, (cue, cosine) in nearest.items() if cosine >= SAME}
    glosses = defaultdict(list)
    for term, cue in sorted(meanings.items()):
        glosses[cue].append(term)
    return dict(glosses)


def _by_point(uses: pd.DataFrame, points: pd.DataFrame) -> dict[int, str]:
    cued = points.assign(cue=points["point"].astype("str").map(CUE_OF_POINT)).dropna(subset="cue")
    cued = cued.drop_duplicates(["text_index", "cue_start", "cue"])
    made = uses.merge(cued, on="text_index").query("start <= cue_start < stop")
    best = made.value_counts(["term", "cue"]).sort_index().sort_values(ascending=False, kind="stable").reset_index()
    best = best.drop_duplicates("term")
    least = np.maximum(MIN_POINT_SHARE * best["term"].map(uses["term"].value_counts()), MIN_POINT_USES)
    chosen = best[best["count"] >= least]
    return dict(zip(chosen["term"].tolist(), chosen["cue"].tolist(), strict=True))


def _by_vector(terms: Mapping[int, str]) -> dict[int, tuple[str, float]]:
    """Each term's nearest cue, and their cosine. A cue that lies near many terms is a hub, and has to lie nearer."""
    if not terms:
        return {}
    cues, vectors = _cue_vectors()
    centre = vectors.mean(axis=0)
    cosines = _unit(_vectors(list(terms.values())) - centre) @ _unit(vectors - centre).T
    cosines -= np.maximum(cosines.mean(axis=0), 0) / 2
    return {term: (cues[row.argmax()], float(row.max())) for term, row in zip(terms, cosines, strict=True)}


@cache
def _cue_vectors() -> tuple[list[str], np.ndarray]:
    cues = sorted(cue for cue in all_cues() if cue.isascii())
    return cues, _vectors(cues)


def _vectors(phrases: Sequence[str]) -> np.ndarray:
    """Read as of no known language, so by the teacher, which knows words out of their sentences."""
    reading = shipped_reader().read(tokenize(phrases), ["und"] * len(phrases))
    firsts = np.searchsorted(reading.sentences["text_index"], np.arange(len(phrases)))
    return _unit(reading.vectors[firsts].astype(np.float32))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

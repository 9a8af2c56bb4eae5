"""The diagnostics of how the personas were found."""

import numpy as np
import pandas as pd

from engine.insights.personas.audiences import catalogue
from engine.insights.topics.words import prepared_map
from engine.recommenders.personas.fitted import load_fitted
from engine.source import Source


def savings(source: Source) -> pd.DataFrame:
    """rows, cells and seconds, for "guests" and for "personas"."""
    return source.table("persona_savings").set_index("kind")


def curve(source: Source, name: str) -> pd.DataFrame:
    """count, value, best and in_use along the curve of "topics" (coherence) or of "personas" (the elbow)."""
    return source.query("SELECT * FROM persona_search WHERE curve = $name ORDER BY count", name=name)


def venue_map(source: Source) -> str:
    """pyLDAvis's data as JSON, with taste topics for topics and venues for words."""
    fitted = load_fitted(source.folder_of("personas"))
    reviewed = fitted.model.audiences.reviews > 0
    counts = fitted.model.personas.topic_counts[:, reviewed].astype(float)
    labels = catalogue(source)["label"][fitted.venues["venue_id"][reviewed]]
    sizes = counts.sum(axis=1)
    return prepared_map(counts / sizes[:, None], sizes, labels.tolist(), np.rint(counts.sum(axis=0)).tolist())

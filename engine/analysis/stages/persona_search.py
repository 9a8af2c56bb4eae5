"""Draws the coherence curve of the taste topics and the elbow curve of the personas."""

import numpy as np
import pandas as pd

from engine.analysis.context import Context
from engine.recommenders.personas.documents import learning_sample
from engine.recommenders.personas.fitted import load_fitted
from engine.recommenders.personas.search import coherence_curve, counts_around, elbow_curve


def run(context: Context) -> None:
    options, seed = context.settings.recommenders.personas, context.settings.seed
    fitted = load_fitted(context.folder_of("personas"))
    personas, sample = fitted.model.personas, learning_sample(fitted.documents, options.max_visits, seed=seed)
    n_topics, most_topics = len(personas.topic_counts), len(np.unique(sample.indices)) // 2
    context.progress(0.1, "Trying numbers of topics")
    topics = coherence_curve(sample, counts_around(n_topics, most_topics), options, seed=seed)
    context.progress(0.7, "Trying numbers of personas")
    elbow = elbow_curve(sample, personas.topic_counts, counts_around(len(personas), sample.shape[0] // 2), seed=seed)
    curves = [
        topics.assign(curve="topics", in_use=topics["count"] == n_topics),
        elbow.assign(curve="personas", in_use=elbow["count"] == len(personas)),
    ]
    context.write("persona_search", pd.concat(curves))

"""The tools that an analyst would otherwise put together, each with its usual settings."""

import os
import time
from collections.abc import Callable

import pandas as pd

SAMPLE_WORDS = 60_000


def stack_times(reviews: pd.DataFrame) -> dict[str, float]:
    import spacy
    import surprise
    import tomotopy
    import torch
    from gensim.parsing.preprocessing import preprocess_string
    from transformers import AutoModel, AutoTokenizer
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    words = reviews["text"].str.count(r"\S+")
    sampled = words.cumsum() <= SAMPLE_WORDS
    texts, scale = reviews["text"][sampled].tolist(), words.sum() / words[sampled].sum()
    cores = os.cpu_count() or 1
    language, vader = spacy.load("en_core_web_sm", disable=["parser", "lemmatizer"]), SentimentIntensityAnalyzer()
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)

    def topics() -> None:
        model = tomotopy.LDAModel(k=18, min_df=5, seed=0)
        for text in reviews["text"]:
            model.add_doc(preprocess_string(text) or ["empty"])
        model.train(300, workers=cores)

    @torch.inference_mode()
    def embeddings() -> None:
        ordered = sorted(texts, key=len)
        for start in range(0, len(ordered), 16):
            encoder(**tokenizer(ordered[start : start + 16], padding=True, truncation=True, return_tensors="pt"))

    def ratings() -> None:
        table = surprise.Dataset.load_from_df(reviews[["user_id", "venue_id", "rating"]], surprise.Reader())
        for model in (surprise.SVD(), surprise.SVDpp(), surprise.NMF()):
            model.fit(table.build_full_trainset())

    def timed(action: Callable[[], object]) -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return {  # spaCy and VADER run on one core, and are credited with perfect scaling to all
        "tomotopy": timed(topics),
        "spaCy": timed(lambda: list(language.pipe(texts))) * scale / cores,
        "VADER": timed(lambda: [vader.polarity_scores(text) for text in texts]) * scale / cores,
        "MiniLM": timed(embeddings) * scale,
        "Surprise": timed(ratings),
    }

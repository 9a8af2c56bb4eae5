"""Reliability and speed of the personality models, as Markdown tables.

    python benchmarks/personality.py DATA

DATA holds reviews/<set>/reviews.parquet. The speed table downloads MiniLM and BERT-base.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from markdown_tables import Table, print_tables

import engine
from engine.analysis.stage_list import STAGES
from engine.hub import model_folder
from engine.insights.personality import profiles
from engine.personality.files import SHIPPED
from engine.personality.traits import TRAITS
from engine.personality.transformer.design import Design
from engine.processes import map_apart

BERT_BASE = "google-bert/bert-base-uncased"
OTHER_STAGES = tuple(STAGES.keys() - {"screening", "tokens", "personality"})


def reviews(data: Path) -> Table:
    """Profiles from real reviews. Reliability is the median over the traits; a correlation is the largest"""
    for name in ("los_angeles_core", "yelp"):
        rows = pd.read_parquet(data / "reviews" / name / "reviews.parquet").drop(columns="split")
        with tempfile.TemporaryDirectory() as scratch:
            (rows.sample(31_597, random_state=1) if name == "yelp" else rows).to_parquet(Path(scratch, "in.parquet"))
            dataset = engine.read_reviews([Path(scratch, "in.parquet")])
            analysis = engine.analyze(dataset, Path(scratch, "out"), settings=engine.Settings(skip=OTHER_STAGES))
            covered, effect = profiles.coverage(analysis), profiles.match_effect(analysis)[0].iloc[0]
            users = analysis.query(
                "SELECT * FROM user_personality JOIN (SELECT user_id, avg(rating) AS stars FROM kept GROUP BY ALL) "
                "USING (user_id)"
            )
            yield {
                "Set": name,
                "Reviewers scored": covered.scored_reviewers / covered.reviewers,
                "Reviewer reliability": profiles.reliability(analysis, "reviewer")["reliability"].median(),
                "Venue reliability": profiles.reliability(analysis, "venue")["reliability"].median(),
                "Correlation with stars": float(users[list(TRAITS)].corrwith(users["stars"]).abs().max()),
                "With log words": float(users[list(TRAITS)].corrwith(np.log(users["words"])).abs().max()),
                "Stars per SD of match": "{stars:+.3f} ({low:+.3f} to {high:+.3f})".format(**effect),
            }


def speed(data: Path) -> Table:
    """Words a second on one core, from text to scores, on Yelp reviews joined in fours"""
    texts = pd.read_parquet(data / "reviews/yelp/reviews.parquet")["text"].dropna().head(20_000).tolist()
    authors = [" ".join(texts[at : at + 4]) for at in range(0, len(texts), 4)]
    jobs = [("BERT-base, fp32, encoder alone", authors[:12]), ("transformer", authors[:80]), ("compact", authors)]
    rates = [next(map_apart(_words_a_second, [job])) for job in jobs]
    for (model, _), rate in zip(jobs, rates, strict=True):
        yield {"Model": model, "Words a second": int(rate), "Times BERT-base": f"{rate / rates[0]:,.1f}"}


def _words_a_second(job: tuple[str, list[str]]) -> float:
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    from engine.personality.transformer.chunks import Chunks
    from engine.personality.transformer.scorer import logits_here
    from engine.text.tokens import tokenize

    logging.set_verbosity_error()
    model, texts = job
    if model not in ("compact", "transformer"):
        bert, tokenizer = (kind.from_pretrained(model_folder(BERT_BASE)) for kind in (AutoModel, AutoTokenizer))

    @torch.inference_mode()
    def score(some: list[str]) -> None:
        if model == "compact":
            engine.score_personality(some)
        elif model == "transformer":
            logits_here((SHIPPED, Design(), some))  # past the cache
        else:
            for text in some:  # the same chunks, a text's in one batch
                bert(**tokenizer(Chunks.of(tokenize([text])).strings(), padding=True, return_tensors="pt"))

    score(texts[:1])  # loads the model
    start = time.process_time()
    score(texts)
    return sum(len(text.split()) for text in texts) / (time.process_time() - start)


if __name__ == "__main__":
    print_tables(__doc__, reviews, speed)

"""Accuracy and speed of the sentiment score, clause sentiment and themes, as Markdown tables.

    python benchmarks/sentiment.py DATA

DATA holds reviews/<set>/reviews.parquet, sentiment/zh_*.parquet and food_spans/semeval2016_*.jsonl.
"""

import json
import time
from pathlib import Path

import numpy as np
import pandas as pd
from markdown_tables import Table, print_tables
from sklearn.metrics import balanced_accuracy_score

from engine.sentiment.api import score_sentiment
from engine.sentiment.model import SentimentModel
from engine.sentiment.settings import SentimentSettings
from engine.sentiment.theme_tagger import ThemeTagger
from engine.text.tokens import Tokens, tokenize

LABELS = Path(__file__).with_name("labels")
VARIANTS = {
    "Every word ±1": SentimentSettings(graded=False, complaint_weight=1, learned_weight=0),
    "The same, with SO-PMI": SentimentSettings(graded=False, complaint_weight=1, learned_weight=1),
    "Graded": SentimentSettings(learned_weight=0),
    "Graded, with SO-PMI (default)": SentimentSettings(),
}


def reviews(data: Path, name: str) -> pd.DataFrame:
    return pd.read_parquet(data / "reviews" / name / "reviews.parquet", columns=["text", "rating", "split"])


def review_scores(data: Path) -> Table:
    """Balanced accuracy of `score >= 0` against the stars or labels"""
    sets = {}
    for name in ("phoenix_core", "yelp", "los_angeles_core", "london", "foodcom", "meituan"):
        rows = reviews(data, name).query("split == 'test' and rating != 3 and text.str.len() > 0")
        sets[name] = rows.assign(positive=rows["rating"] > 3)
    sets |= {name: pd.read_parquet(data / "sentiment" / f"{name}.parquet") for name in ("zh_takeaway", "zh_fruit")}
    for name, rows in sets.items():
        scores = {variant: score_sentiment(rows["text"], settings=settings) for variant, settings in VARIANTS.items()}
        accuracy = {variant: balanced_accuracy_score(rows["positive"], s >= 0) for variant, s in scores.items()}
        yield {"Set": name, "Reviews": len(rows), **accuracy}


def clause_polarity(data: Path) -> Table:
    """Polarity of SemEval-2016's food and drink targets, given their spans"""
    for name in ("semeval2016_train", "semeval2016_test"):
        lines = (data / "food_spans" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) for line in lines]
        spans = [(i, *span) for i, row in enumerate(rows) for span in row["spans"] if span[2] != "neutral"]
        positive = np.array([polarity == "positive" for *_, polarity in spans])
        tokens = tokenize(row["text"] for row in rows)
        first, stop = np.array([token_range(tokens, *span[:3]) for span in spans]).T
        for scorer, implied in (("lexicon", False), ("lexicon and learned scorer", True)):
            model = SentimentModel.fit(tokens, settings=SentimentSettings(implied=implied))
            right = (model.score_spans(tokens, first, stop) >= 0) == positive
            recall = {"Praise": right[positive].mean(), "Complaints": right[~positive].mean()}
            yield {"Set": name, "Targets": len(spans), "Scorer": scorer, **recall, "Balanced": sum(recall.values()) / 2}


def token_range(tokens: Tokens, text: int, start: int, stop: int) -> tuple[int, int]:
    own = slice(*tokens.offsets[text : text + 2])
    inside = own.start + np.flatnonzero((tokens.ends[own] > start) & (tokens.starts[own] < stop))
    return inside[0], inside[-1] + 1


def tagged(data: Path, file: str, settings: SentimentSettings) -> pd.DataFrame:
    """A file of labelled clauses, with the themes `found` in each and its `sentiment`."""
    labels = pd.read_csv(LABELS / file, keep_default_na=False)
    texts = {name: reviews(data, name)["text"] for name in labels["data"].unique()}
    tokens = tokenize(texts[name].iloc[row] for name, row in zip(labels["data"], labels["row"], strict=True))
    model = SentimentModel.fit(tokens, settings=settings)
    scored = model.clause_scores(model.lexicon.read(tokens))
    cues = ThemeTagger().cues(tokens, scored)
    found, sentiment = [], []
    for text, (start, stop) in enumerate(zip(labels["start"], labels["stop"], strict=True)):
        clauses = np.unique(scored.clauses.index[slice(*token_range(tokens, text, start, stop))])
        found.append(set(cues["theme"][cues["clause"].isin(clauses)]))
        sentiment.append(scored.sentiment[clauses].sum())
    return labels.assign(found=found, sentiment=sentiment)


def themes(data: Path) -> Table:
    """Themes of model-labelled clauses, drawn at random"""
    return precision_and_recall(tagged(data, "theme_clauses.csv", SentimentSettings()))


def complaint_themes(data: Path) -> Table:
    """Themes of whole model-labelled one-star reviews, where the rarer themes are less rare"""
    return precision_and_recall(tagged(data, "theme_reviews.csv", SentimentSettings()))


def precision_and_recall(clauses: pd.DataFrame) -> Table:
    labels = ThemeTagger().labels
    pairs = pd.DataFrame(
        {
            "theme": label,
            "chinese": row.data == "meituan",
            "true": key in row.themes.split("|"),
            "found": key in row.found,
        }
        for row in clauses.itertuples()
        for key, label in labels.items()
    )
    groups = dict(list(pairs.groupby("theme", sort=False)))
    groups |= {"All, Chinese" if chinese else "All, English": group for chinese, group in pairs.groupby("chinese")}
    for name, group in groups.items():
        yield {
            "Theme": name,
            "Labelled": int(group["true"].sum()),
            "Tagged": int(group["found"].sum()),
            "Precision": group["true"][group["found"]].mean(),
            "Recall": group["found"][group["true"]].mean(),
        }


def rare_themes(data: Path) -> Table:
    """Precision of the rarer themes, on model-labelled clauses drawn from those tagged"""
    clauses = tagged(data, "theme_tags.csv", SentimentSettings())
    still_tagged = clauses[[row.theme in row.found for row in clauses.itertuples()]]
    for theme, group in still_tagged.groupby("theme"):
        yield {"Theme": theme, "Tagged": len(group), "Precision": group["correct"].mean()}


def clause_verdicts(data: Path) -> Table:
    """Sentiment of the same randomly drawn clauses"""
    for scorer, implied in (("lexicon", False), ("lexicon and learned scorer", True)):
        clauses = tagged(data, "theme_clauses.csv", SentimentSettings(implied=implied))
        for name, polarity in (("praise", 1), ("complaint", -1), ("no opinion", 0)):
            read = np.sign(clauses["sentiment"][clauses["polarity"] == polarity])
            shares = {"As praise": (read > 0).mean(), "As complaint": (read < 0).mean(), "As none": (read == 0).mean()}
            yield {"Scorer": scorer, "Label": name, "Clauses": len(read), **shares}


def speed(data: Path) -> Table:
    """Speed on one core over 31,597 yelp reviews, already tokenised"""
    texts = reviews(data, "yelp")["text"].sample(31_597, random_state=1).tolist()
    batches = [tokenize(texts[start : start + 4000]) for start in range(0, len(texts), 4000)]
    sample = tokenize(texts[:7700])  # about the million words that an analysis learns from
    start = time.process_time()
    model, tagger = SentimentModel.fit(sample), ThemeTagger()
    fitted = time.process_time()
    for tokens in batches:
        reading = model.lexicon.read(tokens)
        model.text_scores(reading)
        tagger.mentions(tokens, model.clause_scores(reading))
    applying = time.process_time() - fitted
    words = sum(int(tokens.is_word.sum()) for tokens in batches)
    yield {"Words": words, "Fit (s)": fitted - start, "Apply (s)": applying, "Words a second": int(words / applying)}


if __name__ == "__main__":
    print_tables(__doc__, review_scores, clause_polarity, clause_verdicts, themes, complaint_themes, rare_themes, speed)

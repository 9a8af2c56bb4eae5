"""Accuracy of the review score and of its two parts, as Markdown tables.

    python benchmarks/sentiment.py DATA

DATA holds reviews/<set>/reviews.parquet and sentiment/zh_*.parquet.
"""

from pathlib import Path

import pandas as pd
from markdown_tables import Table, print_tables
from sklearn.metrics import balanced_accuracy_score

from engine.reader.api import read_texts
from engine.sentiment.api import text_scores
from engine.sentiment.model import SentimentModel
from engine.sentiment.settings import SentimentSettings
from engine.text.tokens import tokenize

ENGLISH_OR_CHINESE = (
    "phoenix_core",
    "yelp",
    "los_angeles_core",
    "london",
    "foodcom",
    "meituan",
    "zh_takeaway",
    "zh_fruit",
)
OTHER_LANGUAGES = ("lyon_fr", "berlin_de", "lleida_es", "camaroes_pt", "malang_id", "kakao_cafes_ko")
PARTS = {"Reader": "reader_score", "Lexicon": "lexicon_score", "Score": "score"}
VARIANTS = {
    "Every word ±1": SentimentSettings(graded=False, complaint_weight=1, learned_weight=0),
    "The same, with SO-PMI": SentimentSettings(graded=False, complaint_weight=1, learned_weight=1),
    "Graded": SentimentSettings(learned_weight=0),
    "Graded, with SO-PMI (default)": SentimentSettings(),
}


def labelled(data: Path, name: str) -> pd.DataFrame:
    if name.startswith("zh_"):
        return pd.read_parquet(data / "sentiment" / f"{name}.parquet")
    rows = pd.read_parquet(data / "reviews" / name / "reviews.parquet", columns=["text", "rating", "split"])
    rows = rows.query("split == 'test' and rating != 3 and text.str.len() > 0")
    return rows.assign(positive=rows["rating"] > 3)


def review_scores(data: Path) -> Table:
    """Balanced accuracy of `score >= 0` against the stars or labels"""
    for name in (*ENGLISH_OR_CHINESE, *OTHER_LANGUAGES):
        rows = labelled(data, name)
        scores = text_scores(read_texts(rows["text"])).fillna(0)
        accuracy = {part: balanced_accuracy_score(rows["positive"], scores[of] >= 0) for part, of in PARTS.items()}
        yield {"Set": name, "Reviews": len(rows), **accuracy} | ({"Lexicon": "–"} if name in OTHER_LANGUAGES else {})


def lexicon_variants(data: Path) -> Table:
    """The same, for the lexicon alone"""
    for name in ENGLISH_OR_CHINESE:
        rows = labelled(data, name)
        tokens, accuracy = tokenize(rows["text"]), {}
        for variant, settings in VARIANTS.items():
            scores = SentimentModel.fit(tokens, settings=settings).text_scores(tokens)["score"]
            accuracy[variant] = balanced_accuracy_score(rows["positive"], scores >= 0)
        yield {"Set": name, **accuracy}


if __name__ == "__main__":
    print_tables(__doc__, review_scores, lexicon_variants)

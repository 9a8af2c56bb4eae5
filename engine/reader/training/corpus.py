"""The reviews that the reader learns from: the review sets' training rows, and all of the ASAP sample."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import UserError
from engine.text.tokens import tokenize


class Source(NamedTuple):
    file: str
    language: str
    # Characters that the student is distilled on, from reviews with up to three stars and from the rest.
    critical: int
    other: int


_FEWEST_USES = 3
_ALL = 10**9
SOURCES = {
    "phoenix": Source("reviews/phoenix/reviews.parquet", "en", 4_500_000, 1_200_000),
    "los_angeles": Source("reviews/los_angeles/reviews.parquet", "en", 4_500_000, 1_200_000),
    "la_county": Source("reviews/la_county/reviews.parquet", "en", 4_000_000, 500_000),
    "yelp": Source("reviews/yelp/reviews.parquet", "en", 2_500_000, 1_500_000),
    "london": Source("reviews/london/reviews.parquet", "en", _ALL, 2_500_000),
    "lyon_fr": Source("reviews/lyon_fr/reviews.parquet", "fr", _ALL, _ALL),
    "berlin_de": Source("reviews/berlin_de/reviews.parquet", "de", _ALL, _ALL),
    "lleida_es": Source("reviews/lleida_es/reviews.parquet", "es", _ALL, _ALL),
    "camaroes_pt": Source("reviews/camaroes_pt/reviews.parquet", "pt", _ALL, 1_000_000),
    "malang_id": Source("reviews/malang_id/reviews.parquet", "id", _ALL, _ALL),
    "kakao_cafes_ko": Source("reviews/kakao_cafes_ko/reviews.parquet", "ko", _ALL, _ALL),
    "meituan": Source("reviews/meituan/reviews.parquet", "zh", _ALL, _ALL),
    "asap_sample_zh": Source("opinions/asap_sample_zh.parquet", "zh", _ALL, _ALL),
}


def source_texts(data: Path, name: str) -> pd.DataFrame:
    """A source's rows, in the order of its file."""
    path = data / SOURCES[name].file
    if not path.is_file():
        raise UserError(f"{path} is missing. The reader's model card lists the data that training needs.")
    return pd.read_parquet(path).assign(language=SOURCES[name].language)


def distillation_texts(data: Path, rng: np.random.Generator) -> list[str]:
    """Texts and headlines, criticism over-represented. A test row of any set is left out of all: they overlap."""
    held_out = pd.concat(
        pd.read_parquet(path, filters=[("split", "==", "test")])["text"]
        for path in data.glob("reviews/*/reviews.parquet")
    )
    texts = []
    for name, source in SOURCES.items():
        rows = source_texts(data, name).dropna(subset="text").drop_duplicates("text").sample(frac=1, random_state=rng)
        rows = rows[~rows["text"].astype(object).isin(held_out.astype(object))]
        critical = rows["rating"] <= 3 if "rating" in rows else pd.Series(True, rows.index)
        for part, characters in ((rows[critical], source.critical), (rows[~critical], source.other)):
            taken = part[part["text"].str.len().cumsum() <= characters]
            texts += [taken[field].dropna() for field in ("title", "text") if field in taken]
    return pd.concat(texts).drop_duplicates().tolist()


def phrases(texts: list[str], n: int, rng: np.random.Generator) -> list[str]:
    """Runs of one to four words, which stand for search queries. Each distinct word is as likely to be in one."""
    tokens = tokenize(texts)
    uses = np.bincount(tokens.ids)[tokens.ids]
    weights = (tokens.is_word & (uses >= _FEWEST_USES)) / uses
    anchors = rng.choice(len(tokens), n, p=weights / weights.sum())
    text = tokens.text_index[anchors]
    first = np.maximum(anchors - rng.choice(3, n, p=(0.5, 0.25, 0.25)), tokens.offsets[text])
    last = np.minimum(anchors + (rng.random(n) < 0.3), tokens.offsets[text + 1] - 1)
    return [
        tokens.texts[i][start:end] for i, start, end in zip(text, tokens.starts[first], tokens.ends[last], strict=True)
    ]

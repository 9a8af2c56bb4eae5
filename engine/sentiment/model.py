"""The lexicon as extended on one corpus, and the scores that it gives."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.sentiment.clauses import split_clauses
from engine.sentiment.lexicon import lexicon_with
from engine.sentiment.opinions import SCORE_LIMIT, learned_opinions, listed_opinions
from engine.sentiment.settings import SentimentSettings
from engine.sentiment.so_pmi import learn_words
from engine.text.tokens import Tokens

_WORDS_FILE, _SETTINGS_FILE = "learned_words.parquet", "settings.json"


class SentimentModel:
    """Scores reviews and clauses from -5 to 5."""

    def __init__(
        self, learned: pd.DataFrame, settings: SentimentSettings, corrections: Mapping[str, float] | None = None
    ) -> None:
        self.learned = learned
        self.settings = settings
        self.lexicon = lexicon_with(corrections)
        self._polarity = dict(zip(learned["word"], np.sign(learned["so_pmi"]), strict=True))

    @classmethod
    def fit(cls, tokens: Tokens, *, settings: SentimentSettings | None = None) -> Self:
        settings, lexicon = settings or SentimentSettings(), lexicon_with()
        return cls(learn_words(lexicon.read(tokens), lexicon.phrases, settings), settings)

    def save(self, folder: Path) -> None:
        self.learned.to_parquet(folder / _WORDS_FILE)
        (folder / _SETTINGS_FILE).write_text(self.settings.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, corrections: Mapping[str, float] | None = None) -> Self:
        settings = SentimentSettings(**json.loads((folder / _SETTINGS_FILE).read_text(encoding="utf-8")))
        return cls(pd.read_parquet(folder / _WORDS_FILE), settings, corrections)

    def score_texts(self, tokens: Tokens) -> NDArray[np.float64]:
        reading = self.lexicon.read(tokens)
        found = (listed_opinions(reading, self.settings), learned_opinions(reading, self._polarity, self.settings))
        total = sum(np.bincount(tokens.text_index[o.first], o.value, tokens.n_texts) for o in found)
        return np.clip(total, -SCORE_LIMIT, SCORE_LIMIT)

    def score_spans(self, tokens: Tokens, first: NDArray[np.integer], stop: NDArray[np.integer]) -> NDArray[np.float64]:
        reading = self.lexicon.read(tokens)
        clauses, opinions = split_clauses(reading), listed_opinions(reading, self.settings)
        score = clauses.total(opinions.first, opinions.in_clause)
        return np.clip(score[clauses.speakers(score != 0)][clauses.index[stop - 1]], -SCORE_LIMIT, SCORE_LIMIT)

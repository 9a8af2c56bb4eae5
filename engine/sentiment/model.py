"""The lexicon as extended on one corpus, and the scores that it gives."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.sentiment.lexicon import Reading, lexicon_with
from engine.sentiment.opinions import SCORE_LIMIT, Opinions, learned_opinions, listed_opinions
from engine.sentiment.settings import SentimentSettings
from engine.sentiment.so_pmi import learn_words
from engine.text.tokens import Tokens

_WORDS_FILE, _SETTINGS_FILE = "learned_words.parquet", "settings.json"


class SentimentModel:
    """Scores reviews from -5 to 5."""

    def __init__(
        self, learned: pd.DataFrame, settings: SentimentSettings, corrections: Mapping[str, float] | None = None
    ) -> None:
        self.learned = learned
        self.settings = settings
        self.lexicon = lexicon_with(corrections)
        self._polarity = dict(zip(learned["word"], np.sign(learned["so_pmi"]), strict=True))

    @classmethod
    def fit(cls, tokens: Tokens, *, settings: SentimentSettings | None = None) -> Self:
        """Extend the shipped lexicon by SO-PMI on these texts."""
        settings, lexicon = settings or SentimentSettings(), lexicon_with()
        return cls(learn_words(lexicon.read(tokens), lexicon.phrases, settings), settings)

    def save(self, folder: Path) -> None:
        self.learned.to_parquet(folder / _WORDS_FILE)
        (folder / _SETTINGS_FILE).write_text(self.settings.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, corrections: Mapping[str, float] | None = None) -> Self:
        """`corrections` gives words and phrases a weight from -2 to 2, whatever the lists or SO-PMI say."""
        settings = SentimentSettings.model_validate_json((folder / _SETTINGS_FILE).read_bytes())
        return cls(pd.read_parquet(folder / _WORDS_FILE), settings, corrections)

    def text_scores(self, tokens: Tokens) -> pd.DataFrame:
        """A row per text: `score`, `base_score` without the learned words, and what its `corrected` words add."""
        reading = self.lexicon.read(tokens)
        listed, learned = self._opinions(reading)

        def total(found: Opinions, counts: NDArray[np.bool_] | bool = True) -> NDArray[np.float64]:
            return np.bincount(tokens.text_index[found.first], found.value * counts, tokens.n_texts).astype(np.float64)

        totals = {
            "score": total(listed) + total(learned),
            "base_score": total(listed),
            "corrected": total(listed, reading.tokens_in(reading.corrected)[listed.first]),
        }
        # Rounded, so that words which cancel give exactly 0.
        return pd.DataFrame(totals).round(6).clip(-SCORE_LIMIT, SCORE_LIMIT)

    def explain(self, tokens: Tokens) -> pd.DataFrame:
        """A row per word that counts, in reading order. A text's `value`s add up to its score before clipping.

        Columns: text_index, phrase (the word with its modifiers), origin (listed, corrected or learned), value, and
        the fields of `Opinions`.
        """
        reading = self.lexicon.read(tokens)
        parts = [
            pd.DataFrame(found._asdict()).assign(value=found.value, origin=origin)
            for found, origin in zip(self._opinions(reading), ("listed", "learned"), strict=True)
        ]
        words = pd.concat(parts).query("weight != 0").sort_values(["first", "start"], ignore_index=True)
        words["text_index"] = tokens.text_index[words["first"]]
        corrected = reading.tokens_in(reading.corrected)[words["first"]]
        places = zip(words["text_index"], words["phrase_start"], words["end"], strict=True)
        return words.drop(columns="first").assign(
            origin=words["origin"].mask(corrected, "corrected"),
            phrase=pd.array([tokens.texts[text][start:end] for text, start, end in places], dtype="str"),
        )

    def _opinions(self, reading: Reading) -> tuple[Opinions, Opinions]:
        return listed_opinions(reading, self.settings), learned_opinions(reading, self._polarity, self.settings)

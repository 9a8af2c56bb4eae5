"""The lexicon as extended on one corpus, and the scores that it gives."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.sentiment.clause_scores import ScoredClauses, score_clauses
from engine.sentiment.lexicon import Reading, lexicon_with
from engine.sentiment.opinions import SCORE_LIMIT, Opinions, learned_opinions, listed_opinions
from engine.sentiment.settings import SentimentSettings
from engine.sentiment.so_pmi import learn_words
from engine.sentiment.terms import covered
from engine.text.tokens import Tokens

_WORDS_FILE, _SETTINGS_FILE = "learned_words.parquet", "settings.json"


class SentimentModel:
    """Scores reviews and clauses from -5 to 5.

    Learned words count in a review's score only. They tell how a visit went ("manager", "patio"), which is no
    verdict on the dish or theme that happens to stand beside them.
    """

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

    def score_texts(self, tokens: Tokens) -> NDArray[np.float64]:
        """(n_texts,): each review's score."""
        return self.text_scores(self.lexicon.read(tokens))["score"].to_numpy(copy=True)

    def score_spans(self, tokens: Tokens, first: NDArray[np.integer], stop: NDArray[np.integer]) -> NDArray[np.float64]:
        """The sentiment of the clause in which each name `first[i]:stop[i]` ends; 0 when no opinion applies."""
        first, stop = np.asarray(first, np.int64), np.asarray(stop, np.int64)
        scored = score_clauses(self.lexicon.read(tokens), self.settings, covered(first, stop, len(tokens)))
        return scored.sentiment[scored.clauses.index[stop - 1]]

    def text_scores(self, reading: Reading) -> pd.DataFrame:
        """A row per text: `score`, and `base_score` without the learned words."""
        tokens = reading.tokens
        listed, learned = (
            np.bincount(tokens.text_index[found.first], found.value, tokens.n_texts)
            for found in self._opinions(reading)
        )
        totals = pd.DataFrame({"score": listed + learned, "base_score": listed}, dtype=np.float64)
        return totals.round(6).clip(-SCORE_LIMIT, SCORE_LIMIT)  # rounded, so that words which cancel give exactly 0

    def clause_scores(self, reading: Reading) -> ScoredClauses:
        return score_clauses(reading, self.settings, np.zeros(len(reading.tokens), bool))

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

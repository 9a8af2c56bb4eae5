"""Tagging clauses with themes."""

import numpy as np
import pandas as pd

from engine.sentiment.clause_scores import ScoredClauses
from engine.sentiment.terms import TermFinder
from engine.sentiment.themes import ThemeEdits, phrases_in, themes_with
from engine.text.tokens import Tokens


class ThemeTagger:
    """Finds the shipped themes, as edited, and the analyst's own."""

    def __init__(self, edits: ThemeEdits | None = None) -> None:
        themes = {key: theme for key, theme in themes_with(edits).items() if not theme.hidden}
        self.labels = {key: theme.label for key, theme in themes.items()}
        self._keys = np.array(list(themes), object)
        lists = [[phrases_in(text) for text in (t.words, t.subjects, t.ignored)] for t in themes.values()]
        phrases = pd.Index(list(dict.fromkeys(phrase for theme in lists for listed in theme for phrase in listed)))
        self._finder = TermFinder(phrases.tolist())
        # (n_phrases, n_themes): whether a phrase is one of a theme's words, or one of its subjects
        self._is_word, self._is_subject = np.zeros((2, len(phrases), len(themes)), bool)
        for column, (words, subjects, ignored) in enumerate(lists):
            self._is_word[:, column] = phrases.isin(words) & ~phrases.isin(ignored)
            self._is_subject[:, column] = phrases.isin(subjects) & ~phrases.isin(ignored)
        # (n_themes, n_themes): whether the row's theme silences the column's subjects
        silences = [key in theme.yields_to for key in themes for theme in themes.values()]
        self._silences = np.array(silences, bool).reshape(len(themes), len(themes))

    def cues(self, tokens: Tokens, scored: ScoredClauses) -> pd.DataFrame:
        """Each word that tags a clause: text_index, theme, word_start, word_stop, clause."""
        terms = self._finder.find(tokens)
        clause = scored.clauses.index[terms.first]
        words = self._is_word[terms.phrase]
        subjects = self._is_subject[terms.phrase] & (scored.sentiment[clause] != 0)[:, None]
        present = np.zeros((len(scored.clauses), len(self._keys)), bool)
        term, theme = np.nonzero(words | subjects)
        present[clause[term], theme] = True
        silenced = present[clause] @ self._silences
        term, theme = np.nonzero(words | (subjects & ~silenced))
        return pd.DataFrame(
            {
                "text_index": tokens.text_index[terms.first[term]],
                "theme": pd.array(self._keys[theme], dtype="str"),
                "word_start": terms.start[term],
                "word_stop": terms.end[term],
                "clause": clause[term],
            }
        )

    def mentions(self, tokens: Tokens, scored: ScoredClauses) -> pd.DataFrame:
        """One row per theme and verdict: text_index, theme, start, stop, word_start, word_stop, sentiment.

        `start:stop` runs from the theme's clause to the one that passes the verdict, so "ribs, fries and slaw were
        great" is one mention.
        """
        cues, clauses = self.cues(tokens, scored), scored.clauses
        clause = cues.pop("clause").to_numpy()
        speaker = scored.speaker[clause]
        spans = cues.assign(
            speaker=speaker,
            start=tokens.starts[clauses.first[np.minimum(clause, speaker)]],
            stop=tokens.ends[clauses.stop[np.maximum(clause, speaker)] - 1],
            sentiment=scored.sentiment[clause].astype(np.float32),
        )
        spans["stop"] = spans.groupby(["speaker", "theme"])["stop"].transform("max")
        columns = ["text_index", "theme", "start", "stop", "word_start", "word_stop", "sentiment"]
        return spans.drop_duplicates(["speaker", "theme"])[columns].reset_index(drop=True)

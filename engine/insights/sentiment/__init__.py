"""Figures of themes and of the lexicon."""

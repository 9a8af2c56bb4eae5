"""Sentiment of reviews and clauses, and the fixed themes."""

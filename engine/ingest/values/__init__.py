"""Cells as people write them, to ratings, dates, prices and clean text."""

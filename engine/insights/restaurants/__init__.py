"""Figures of restaurants: ratings, ranks, competitors and changes."""

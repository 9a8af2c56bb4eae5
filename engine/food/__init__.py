"""Dishes: finding, merging and choosing the telling ones."""

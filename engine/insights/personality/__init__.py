"""Figures of the personality profiles."""

"""Figures of dishes."""

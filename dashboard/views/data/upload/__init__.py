"""Bringing in reviews."""

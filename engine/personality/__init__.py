"""Personality traits from text."""

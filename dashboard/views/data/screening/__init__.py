"""Suspected fakes, and the settings that find them."""

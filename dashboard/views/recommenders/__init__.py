"""The page “Recommenders”."""

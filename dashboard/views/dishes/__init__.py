"""The page “Dishes”."""

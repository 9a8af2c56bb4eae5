"""The page “Reviews”."""

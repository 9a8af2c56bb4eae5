"""The page “All restaurants”."""

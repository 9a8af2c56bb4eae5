"""The page “One restaurant”."""

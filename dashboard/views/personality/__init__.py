"""The page “Personality”."""

"""The page “Explanations”."""

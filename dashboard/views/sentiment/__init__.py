"""The page “Themes and sentiment”."""

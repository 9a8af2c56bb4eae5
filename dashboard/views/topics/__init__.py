"""The page “Topics”."""

"""The page “Needs attention”."""

"""The page “Personas”."""

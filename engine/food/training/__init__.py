"""Training the shipped pipeline. Imports spaCy and torch, so only `aftertaste train foods` loads it."""

"""Training the reader. Only `aftertaste train reader` imports this: it needs torch."""

"""Single reviews: finding them, and the screened ones."""

"""Single reviews: finding them, the urgent ones, and the screened ones."""

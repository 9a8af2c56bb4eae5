"""One pass over the text: tokens, clauses, phrases and counts."""

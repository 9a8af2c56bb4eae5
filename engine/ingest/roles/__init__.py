"""Which column is the rating, the reviewer, the date: judged from names and values."""

"""Single reviews that need a person: incidents and unhappy guests, what is new, and what has been handled."""

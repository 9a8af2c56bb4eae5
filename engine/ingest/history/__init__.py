"""Every version of every review, the additions that brought them, and the current reviews that follow."""

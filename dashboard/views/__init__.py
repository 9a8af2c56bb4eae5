"""A folder per page: `page.py` is its script, and the rest are its parts."""

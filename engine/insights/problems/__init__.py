"""What to tell a restaurant's manager: its biggest problems, what it is loved for, its staff and its rivals."""

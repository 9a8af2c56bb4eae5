"""What the analyst did about a complaint, and whether it worked."""

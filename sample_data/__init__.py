"""The demo city: invented restaurants, guests and reviews."""

"""The demo city: invented restaurants, guests and reviews, with stories planted for the product to find."""

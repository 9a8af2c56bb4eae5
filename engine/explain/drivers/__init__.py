"""The drivers model: why a review got its stars, from its own words."""

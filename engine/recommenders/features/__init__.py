"""The hybrid's features: profiles of guests and venues, and how a pair of them match."""

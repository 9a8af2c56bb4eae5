"""How the recommenders compare, and the reasons for a pick."""

"""The network that reads each sentence: its points, sentiment, dishes, staff names and search vector."""

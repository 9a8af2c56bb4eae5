"""The network that reads each sentence once: points, sentiment, names and search vectors."""

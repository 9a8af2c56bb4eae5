"""The ranker's parts: where its candidates come from, and what it knows of each."""

"""Questions put to the reviews, answered by whole words and by meaning."""

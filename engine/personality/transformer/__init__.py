"""The transformer model. `encoder`, `precision`, `network` and `tags` need torch or spaCy, so a worker process."""

"""Finding fake reviewers."""

"""The fitted models at work: lists, live guests and their feedback."""

"""A file per model, and the parts that several share."""

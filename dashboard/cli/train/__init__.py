"""The `train` commands, one for each shipped model."""

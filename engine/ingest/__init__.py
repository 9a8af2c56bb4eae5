"""Files to a Dataset: column roles, values, screening and splits."""

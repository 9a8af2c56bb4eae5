"""Training the compact model."""

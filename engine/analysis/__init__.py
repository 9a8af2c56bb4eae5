"""The analysis folder, its stages, and the job that runs them."""

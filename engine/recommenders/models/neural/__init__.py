"""Networks are trained in torch, in a worker process, and scored from their weights in NumPy."""

"""Rating and list models behind one protocol."""

"""The documents' experiments, and the size and power of `select`."""

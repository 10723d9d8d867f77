"""The size and power of `select`."""

"""Searches for sup L_n, one file each. Every search returns the model that attains its value."""

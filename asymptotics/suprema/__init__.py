"""Searches for sup L_n, by model. Every search returns the model that attains its value."""

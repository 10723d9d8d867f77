"""A sweep's folder: its design, its rows, and reading them back."""

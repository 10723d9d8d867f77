"""Checks of the slides' theorems on critical lines."""

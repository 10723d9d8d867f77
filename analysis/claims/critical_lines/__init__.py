"""The slides' claims on critical lines."""

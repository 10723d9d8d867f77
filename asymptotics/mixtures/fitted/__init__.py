"""A fitted mixture in the user's units, and what is read from it."""

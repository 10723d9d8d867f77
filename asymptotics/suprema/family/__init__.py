"""sup L_n over a user's own family of units or tangents, which is given only as a NumPy function."""

"""sup L_n at sizes that no machine could draw, from the few windows of the sample that decide it."""

"""Numba's options and cache, vector maths, linear algebra and checks of arguments."""

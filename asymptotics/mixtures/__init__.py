"""Gaussian mixtures, grown by splitting components. `problem.Problem` is the way in."""

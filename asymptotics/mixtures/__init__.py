"""Mixtures of every family, grown by splitting components. `problem.Problem` is the way in."""

"""Regression on random inputs: intervals, steps, bells, networks and a regular model."""

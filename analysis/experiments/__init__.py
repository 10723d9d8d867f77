"""Simulations that judge no claim. A topic keeps its table, figure and report section together."""

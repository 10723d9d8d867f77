"""Mixtures with a surplus component."""

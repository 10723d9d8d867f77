"""Checks of the conic theory: its conditions, its expansion, its limit processes and its penalty."""

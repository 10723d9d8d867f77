"""Counts and categories. Within a component such columns are independent of all others."""

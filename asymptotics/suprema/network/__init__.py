"""The search over whole networks: growth by one unit at a time, from structured starts."""

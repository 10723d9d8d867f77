"""How often our own intervals and rules are right, on curves whose answer is known."""

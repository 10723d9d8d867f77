"""K + 1 components against K, in any family."""

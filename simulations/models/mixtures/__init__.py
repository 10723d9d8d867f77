"""Normal mixtures with a surplus component."""

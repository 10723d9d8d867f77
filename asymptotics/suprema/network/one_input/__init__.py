"""Where to add units when there is one input."""

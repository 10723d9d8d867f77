"""A user's own code: loading it, telling when it has changed, and running it as a model."""

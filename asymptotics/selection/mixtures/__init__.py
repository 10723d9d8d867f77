"""The number of components: the cleaned sample, the choice of a family, the test, and the estimates."""

"""The trials and data behind the experiments of the slides, and the studies of size and power."""

"""Each file here has a list, BENCHMARKS, which the command picks up."""

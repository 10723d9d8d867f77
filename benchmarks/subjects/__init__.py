"""Each subject's times and results, beside its peers, as tables."""

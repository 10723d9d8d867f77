"""`SplitMixture`, which can stand in for scikit-learn's `GaussianMixture`."""

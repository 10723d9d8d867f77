"""The Gaussian family, with each of its covariance types."""

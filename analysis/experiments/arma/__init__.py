"""ARMA(1,1) against white noise."""

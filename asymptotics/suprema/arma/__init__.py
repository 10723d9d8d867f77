"""White noise against ARMA(1,1)."""

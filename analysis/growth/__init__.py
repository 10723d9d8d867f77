"""How the mean of sup L_n grows with n: the coefficient δ of log n, the law, and the power of log n."""

"""Critical values and p-values of sup L_n, for any model that a sweep can run."""

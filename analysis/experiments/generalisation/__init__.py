"""The generalisation error of the fit, beside its log likelihood ratio."""

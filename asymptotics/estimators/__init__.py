"""Thin scikit-learn estimators over the fitting code of the other packages."""

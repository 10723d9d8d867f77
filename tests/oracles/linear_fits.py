"""Ridge and logistic regression from scikit-learn, with each row left out in turn."""

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge


def outputs(x, y, alpha, new):
    """For labels, which are integers: the probabilities of all classes."""
    if y.dtype == float:
        return Ridge(alpha).fit(x, y).predict(new)
    return LogisticRegression(C=1 / alpha, solver="newton-cholesky", tol=1e-10).fit(x, y).predict_proba(new)


def left_out(x, y, alpha, rows):
    return np.vstack([outputs(np.delete(x, i, 0), np.delete(y, i, 0), alpha, x[[i]]) for i in rows])

"""MLPRegressor and R's nnet on the objective RSS / (2 sigma^2) + (|a|^2 + |b|^2) / 2, which is the value.

Also the linear models that a network should not lose to.
"""

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, RidgeCV
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from asymptotics.numerics.checks import Floats
from benchmarks.peers.r import timed_in_r
from benchmarks.timing import Timing, timed

SIGMA = 0.1

# A logistic unit's weights are twice the tanh unit's, and nnet minimises RSS + sum(decay * weights^2).
_NNET_SETUP = """
p <- ncol(rows) - 1; H <- {hidden}; variance <- {variance}
x <- rows[, 1:p, drop = FALSE]; y <- rows[, p + 1]
decay <- variance / 4 * c(rep(c(0, rep(1, p)), H), 0, rep(1, H))
"""
_NNET = "nnet(x, y, size = H, linout = TRUE, trace = FALSE, decay = decay)$value / 2 / variance"


def _network(hidden: int, seed: int) -> MLPRegressor:
    return MLPRegressor(hidden_layer_sizes=hidden, activation="tanh", solver="lbfgs", random_state=seed)


def mlp_regressor(x: Floats, y: Floats, hidden: int, seed: int) -> Timing:
    model = _network(hidden, seed).set_params(alpha=SIGMA**2)
    return timed(lambda: model.fit(x, y).loss_ * len(y) / SIGMA**2)


def nnet(x: Floats, y: Floats, hidden: int, seed: int) -> Timing:
    setup = _NNET_SETUP.format(hidden=hidden, variance=SIGMA**2)
    return timed_in_r("nnet", setup, _NNET, np.column_stack([x, y]), seed)


def cross_validated(hidden: int, seed: int) -> TransformedTargetRegressor:
    grid = {"alpha": np.logspace(-2, 1.5, 8)}
    search = GridSearchCV(_network(hidden, seed), grid, scoring="neg_mean_squared_error")
    return TransformedTargetRegressor(make_pipeline(StandardScaler(), search), transformer=StandardScaler())


def ridge() -> Pipeline:
    return make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 3, 13)))


def logistic() -> Pipeline:
    return make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky"))


def tuned_logistic() -> Pipeline:
    search = LogisticRegressionCV(scoring="neg_log_loss", solver="newton-cholesky")
    return make_pipeline(StandardScaler(), search)

"""Losses of networks and Gaussian mixtures written out plainly, and their finite differences."""

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal


def flat(net):
    return np.concatenate([net.b, np.c_[net.a, net.c].ravel(), [net.d]])


def network_loss(p, x, y, loss="squared"):
    x = np.reshape(x, (len(y), -1))
    units = (len(p) - 1) // (x.shape[1] + 2)
    rows = p[units:-1].reshape(units, -1)
    f = np.tanh(x @ rows[:, :-1].T + rows[:, -1]) @ p[:units] + p[-1]
    return np.sum((y - f) ** 2 if loss == "squared" else np.log1p(np.exp(f)) - y * f)


def log_likelihood(x, weights, means, covariances):
    logs = [multivariate_normal(m, v).logpdf(x) for m, v in zip(means, covariances, strict=True)]
    return logsumexp(np.transpose(logs) + np.log(weights), axis=1).sum()


def gradient(f, p, h=1e-5):
    return np.array([f(p + e) - f(p - e) for e in h * np.eye(len(p))]) / (2 * h)


def hessian(f, p, h=1e-4):
    steps = h * np.eye(len(p))
    rows = [[f(p + a + b) - f(p + a - b) - f(p - a + b) + f(p - a - b) for a in steps] for b in steps]
    return np.array(rows) / (4 * h * h)

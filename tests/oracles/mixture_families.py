"""The likelihood of a mixture of any families, row by row, on SciPy's densities."""

import numpy as np
from scipy import stats
from scipy.special import logsumexp


def _measured(model, fit, k, row):
    """The log density of the cells that are measurements and are observed."""
    values, seen, jacobian = [], [], 0.0
    for a, j in enumerate(model.measured):
        column = model.columns[j]
        if not np.isnan(row[j]) and row[j] != column.point:
            logged = column.family == "lognormal"
            values.append(np.log(abs(row[j] - column.origin)) if logged else row[j])
            seen.append(a)
            jacobian -= values[-1] * logged
    if not seen:
        return 0.0
    mean, scale = fit.locations[k, seen], fit.scales[k][np.ix_(seen, seen)]
    if model.inputs:
        slopes = np.linalg.solve(scale[:-1, :-1], scale[:-1, -1])
        mean = [mean[-1] + slopes @ (values[:-1] - mean[:-1])]
        values, scale = values[-1:], [[scale[-1, -1] - slopes @ scale[:-1, -1]]]
    if model.heavy_tails:
        return stats.multivariate_t(mean, scale, fit.freedom).logpdf(values) + jacobian
    return stats.multivariate_normal(mean, scale).logpdf(values) + jacobian


def _discrete(column, parameters, value):
    if np.isnan(value):
        return 0.0
    if column.point is not None:
        return np.log(parameters[int(value == column.point)])
    if column.family == "poisson":
        return stats.poisson.logpmf(value, parameters[0])
    if column.family == "negative-binomial":
        mean, dispersion = parameters
        return stats.nbinom.logpmf(value, 1 / dispersion, 1 / (1 + mean * dispersion))
    if column.family == "binomial":
        return stats.binom.logpmf(value, column.trials, parameters[0])
    return np.log(parameters[column.levels.index(value)])


def log_densities(fit, x):
    model = fit.specification
    joint = np.zeros((len(x), len(fit.weights))) + np.log(fit.weights)
    for i, k in np.ndindex(joint.shape):
        joint[i, k] += _measured(model, fit, k, x[i])
        for j, _, place in model.discrete:
            joint[i, k] += _discrete(model.columns[j], fit.others[k, place], x[i, j])
    return logsumexp(joint, axis=1)

"""The matrix-free top eigenvector in the kernels, against the explicit R of the critical lines."""

from itertools import islice

import numpy as np
import pytest
from scipy.linalg import block_diag, eigh
from scipy.stats import poisson

import asymptotics as asy
from asymptotics.mixtures.families.gaussian.merges import merged
from asymptotics.mixtures.families.gaussian.splits import along
from asymptotics.mixtures.families.product.directions import top_direction
from asymptotics.mixtures.families.product.splits import whitened
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.specification import Column, Specification


def skewed(seed):
    generator = np.random.default_rng(seed)
    x = generator.gamma(3.0, size=(600, 3)) @ generator.normal(size=(3, 3))
    return x + 30 * (np.arange(600) % 2)[:, None]


def component(x, model, rank=None):
    """Two fitted components, and the top eigenpair that the kernels find for the first."""
    problem = Problem(x, model, rank, tolerance=1e-11)
    fit = next(islice(problem.fits(), 1, None))
    share = problem.family.responsibilities(problem.tiles, fit.components)[0][:, 0].flatten()
    rows = whitened(problem.tiles, share, problem.family.table, fit.components, 0)
    change = problem.family.constraints.change
    return problem.unsorted(fit), *top_direction(rows, len(problem.scale), change, 0, 400)


def explicit_r(density, parameters, shares):
    """R = E[p'' / p], by differences. `density` gives p at each row."""
    steps, p = 1e-4 * np.eye(len(parameters)), density(parameters)

    def curvature(a, b):
        corners = [i * j * density(parameters + i * a + j * b) for i in (1, -1) for j in (1, -1)]
        return np.average(sum(corners) / (4e-8 * p), weights=shares)

    return np.array([[curvature(a, b) for a in steps] for b in steps])


@pytest.mark.parametrize("kind", ["full", "diag", "spherical"])
@pytest.mark.parametrize("seed", range(3))
def test_power_iteration_finds_the_top_eigenpair_of_r(kind, seed):
    x = skewed(seed)
    fit, direction, value = component(x, kind)
    root = np.linalg.cholesky(fit.covariances[0])
    expected = asy.mixture_line(x, fit.weights, fit.means, fit.covariances, covariance_type=kind).top_split()
    assert value == pytest.approx(expected.eigenvalue, rel=1e-4)
    found = np.r_[root @ direction[1:, 0], (root @ direction[1:, 1:] @ root.T).ravel()]
    wanted = np.r_[expected.dmu, expected.dV.ravel()]
    np.testing.assert_allclose(found * np.sign(found @ wanted), wanted, atol=1e-2 * np.abs(wanted).max())


def test_a_factor_component_splits_along_its_worst_fitted_axis():
    x = skewed(0)
    fit, _, value = component(x, "ppca", 1)
    spread = np.linalg.eigvalsh(np.cov(x.T, aweights=fit.evaluate(x)[1][:, 0], bias=True))
    assert value == pytest.approx(spread[1] / spread[:2].mean() - 1, rel=1e-4)


def test_the_top_eigenpair_of_a_poisson_component():
    generator = np.random.default_rng(0)
    x = generator.poisson(np.array([[2, 9, 4], [5, 5, 4], [20, 3, 9], [14, 6, 14]])[np.arange(800) % 4])
    fit, direction, value = component(x, Specification((Column("poisson"),) * 3))
    means = fit.means[0]
    r = explicit_r(lambda means: poisson.pmf(x, means).prod(axis=1), means, fit.evaluate(x)[1][:, 0])
    values, vectors = eigh(r, np.diag(1 / means))
    found = np.sqrt(means) * direction[1:, 0]
    assert value == pytest.approx(values[-1], rel=1e-3)
    np.testing.assert_allclose(found * np.sign(found @ vectors[:, -1]), vectors[:, -1], atol=1e-3)


def test_the_top_eigenpair_of_a_latent_class():
    generator = np.random.default_rng(0)
    chances = generator.dirichlet(np.full(3, 2.0), (4, 5))[np.arange(2000) % 4]
    x = (generator.random((2000, 5, 1)) > chances.cumsum(axis=2)).sum(axis=2)
    fit, direction, value = component(x, Specification((Column("categorical", levels=(0.0, 1.0, 2.0)),) * 5))
    fitted = fit.others[0].reshape(5, 3)

    def density(free):  # the last level of each column has what is left
        free = free.reshape(5, 2)
        return np.c_[free, 1 - free.sum(axis=1)][np.arange(5), x].prod(axis=1)

    r = explicit_r(density, fitted[:, :2].ravel(), fit.evaluate(x)[1][:, 0])
    values, vectors = eigh(r, block_diag(*(np.diag(1 / p[:2]) + 1 / p[2] for p in fitted)))
    found = (np.sqrt(fitted) * direction[1:, 0].reshape(5, 3))[:, :2].ravel()
    assert value == pytest.approx(values[-1], rel=1e-3)
    np.testing.assert_allclose(found * np.sign(found @ vectors[:, -1]), vectors[:, -1], atol=1e-3)


def test_a_shift_of_the_mean_preserves_the_parents_moments():
    covariance = np.array([[2.0, 0.6], [0.6, 1.0]])
    parent = np.block([[np.array([[50.0, 1.0, 1.0]])], [np.array([[3.0], [-1.0]]), covariance]])
    direction = np.zeros((3, 3))
    direction[1:, 0] = 0.6, 0.8
    children = along(parent, covariance, np.linalg.cholesky(covariance), direction, 0.8)
    assert np.abs(children[0, 1:, 0] - children[1, 1:, 0]).min() > 1
    np.testing.assert_allclose(merged(children, 0, 1)[0], parent)

"""The matrix-free top eigenvector in the kernels, against the explicit R of the critical lines."""

from itertools import islice

import numpy as np
import pytest

import asymptotics as asy
from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES
from asymptotics.mixtures.families.gaussian.merges import merged
from asymptotics.mixtures.families.gaussian.splits import along, top_direction, whitened
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.tiles import tiled


def skewed(seed):
    generator = np.random.default_rng(seed)
    x = generator.gamma(3.0, size=(600, 3)) @ generator.normal(size=(3, 3))
    return x + 30 * (np.arange(600) % 2)[:, None]


def component(x, kind, rank=None):
    """The first of two fitted components: the mixture, its whitened rows and its Cholesky factor."""
    fit = next(islice(Problem(x, kind, rank, tolerance=1e-11).path(), 1, None))
    tiles, root = tiled(x), np.linalg.cholesky(fit.covariances[0])
    share = np.zeros(tiles.weight.size)
    share[: len(x)] = fit.evaluate(x)[1][:, 0]
    return fit, whitened(tiles, share, fit.means[0], np.tril(np.linalg.inv(root))), root


@pytest.mark.parametrize("kind", ["full", "diag", "spherical"])
@pytest.mark.parametrize("seed", range(3))
def test_power_iteration_finds_the_top_eigenpair_of_r(kind, seed):
    x = skewed(seed)
    fit, rows, root = component(x, kind)
    direction, value = top_direction(rows, COVARIANCE_TYPES[kind].code, 400)
    expected = asy.mixture_line(x, fit.weights, fit.means, fit.covariances, covariance_type=kind).top_split()
    assert value == pytest.approx(expected.eigenvalue, rel=1e-4)
    found = np.r_[root @ direction[1:, 0], (root @ direction[1:, 1:] @ root.T).ravel()]
    wanted = np.r_[expected.dmu, expected.dV.ravel()]
    np.testing.assert_allclose(found * np.sign(found @ wanted), wanted, atol=1e-2 * np.abs(wanted).max())


def test_a_factor_component_splits_along_its_worst_fitted_axis():
    x = skewed(0)
    fit, rows, _ = component(x, "ppca", 1)
    spread = np.linalg.eigvalsh(np.cov(x.T, aweights=fit.evaluate(x)[1][:, 0], bias=True))
    assert top_direction(rows, COVARIANCE_TYPES["ppca"].code, 400)[1] == pytest.approx(
        spread[1] / spread[:2].mean() - 1, rel=1e-4
    )


def test_a_shift_of_the_mean_preserves_the_parents_moments():
    covariance = np.array([[2.0, 0.6], [0.6, 1.0]])
    parent = np.block([[np.array([[50.0, 1.0, 1.0]])], [np.array([[3.0], [-1.0]]), covariance]])
    direction = np.zeros((3, 3))
    direction[1:, 0] = 0.6, 0.8
    children = along(parent, covariance, np.linalg.cholesky(covariance), direction, 0.8)
    assert np.abs(children[0, 1:, 0] - children[1, 1:, 0]).min() > 1
    np.testing.assert_allclose(merged(children, 0, 1)[0], parent)

"""The mixture kernels against textbook EM, and what is read from columns and fits."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from asymptotics.mixtures.columns import point_masses
from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES
from asymptotics.mixtures.fitted.diagnostics import cautions, flags
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.problem import Problem
from oracles.gaussian_mixtures import e_step, m_step

CLOSED_FORMS = ("full", "tied", "diag", "spherical", "tied-diag", "tied-spherical", "ppca", "fa")


def groups(seed, n, d):
    generator = np.random.default_rng(seed)
    centres = 2 * generator.standard_normal((3, d))
    x = centres[generator.integers(3, size=n)] + generator.standard_normal((n, d))
    return x * generator.uniform(0.5, 2, d) + 10


@pytest.mark.parametrize("family", CLOSED_FORMS)
@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), n=st.integers(200, 700), d=st.integers(1, 11), size=st.integers(1, 4))
def test_one_step_equals_textbook_em(family, seed, n, d, size):
    d = max(d, 3) if family in ("ppca", "fa") else d
    problem = Problem(groups(seed, n, d), family, 2)
    x = problem.rows * problem.scale + problem.centre
    shares = np.random.default_rng(seed).dirichlet(np.ones(size), n).T
    fit = problem.evaluated(problem.moments(shares))

    weights, means, covariances = m_step(x, shares, family, 2)
    log_density, next_shares = e_step(x, weights, means, covariances)
    found, order = problem.mixture(fit), np.argsort(means[:, 0])
    assert_allclose(found.weights, weights[order], rtol=1e-9)
    assert_allclose(found.means, means[order], rtol=1e-9)
    assert_allclose(found.covariances, covariances[order], atol=1e-9)
    assert found.log_likelihood == pytest.approx(log_density.sum(), abs=1e-7)

    kind = "diag" if COVARIANCE_TYPES[family].diagonal else "full"
    weights, means, scatters = m_step(problem.rows, next_shares, kind, 0)
    assert_allclose(fit.statistics[:, 0, 0], n * weights, rtol=1e-9)
    assert_allclose(fit.statistics[:, 1:, 0], means, atol=1e-9)
    assert_allclose(fit.statistics[:, 1:, 1:], scatters, atol=1e-9)


@pytest.mark.parametrize("family", COVARIANCE_TYPES)
def test_every_fit_on_a_path_has_scipys_likelihood(family):
    x, fresh = groups(1, 300, 5), groups(2, 270, 5)
    for fit in islice(Problem(x, family, 2).path(), 4):
        parameters = fit.weights, fit.means, fit.covariances
        assert fit.log_likelihood == pytest.approx(e_step(x, *parameters)[0].sum(), abs=1e-6)
        log_density, shares = e_step(fresh, *parameters)
        assert_allclose(fit.evaluate(fresh)[0], log_density, rtol=1e-9)
        assert_allclose(fit.evaluate(fresh)[1], shares.T, atol=1e-9)


@pytest.mark.parametrize("family", CLOSED_FORMS[:-1])
def test_textbook_em_cannot_improve_a_converged_fit(family):
    x = groups(3, 400, 4)
    *_, fit = islice(Problem(x, family, 1, tolerance=1e-8).path(), 3)
    shares = e_step(x, fit.weights, fit.means, fit.covariances)[1]
    assert e_step(x, *m_step(x, shares, family, 1))[0].sum() == pytest.approx(fit.log_likelihood, abs=1e-5)


def test_a_sample_searched_in_part_is_fitted_whole():
    x = groups(4, 30_000, 2)
    *_, fit = islice(Problem(x).path(), 3)
    log_density, shares = e_step(x, fit.weights, fit.means, fit.covariances)
    assert fit.log_likelihood == pytest.approx(log_density.sum(), abs=1e-5)
    assert e_step(x, *m_step(x, shares, "full", 0))[0].sum() < fit.log_likelihood + 0.01


def test_rounding_steps_survive_a_few_unrounded_values():
    x = np.random.default_rng(0).normal(0, 3, (500, 3))
    x[:, 0], x[2:, 1] = x[:, 0].round(1), x[2:, 1].round()
    steps = Problem(x).steps
    assert_allclose(steps[:2], [0.1, 1])
    assert steps[2] < 1e-3


@pytest.mark.parametrize("value", [-9.0, 0.25, 9.0])
def test_a_point_mass_is_found_anywhere_but_rounding_is_not_one(value):
    x = np.random.default_rng(0).standard_normal((200, 2))
    x[:, 0], x[:12, 1] = x[:, 0].round(), value
    assert point_masses(x, "ab") == [("b", value, 12)]


def test_twins_share_both_mean_and_covariance_and_an_empty_component_has_no_row():
    means, variances = np.array([[0.0], [0], [0], [5], [9]]), np.array([1, 1.001, 2, 1, 1])
    weights, held = np.array([0.3, 0.3, 0.2, 0.199, 0.001]), np.arange(5) == 3
    fit = replace(Mixture.normal(weights, means, variances[:, None, None]), at_floor=held)
    for unit in (1.0, 1e-6):
        found = flags(replace(fit, locations=means * unit, scales=fit.covariances * unit**2), 100)
        assert [np.flatnonzero(flag).tolist() for flag in found] == [[0, 1], [4], [3]]
    twins, empty, floor = cautions(found, [])
    assert "0, 1 are twins" in twins and "4 is empty" in empty and "3 is held" in floor
    assert not flags(fit, 1000).empty.any()

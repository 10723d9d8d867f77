"""Every family on the one EM: its likelihood against SciPy's, and its fit against small moves."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.specification import Column, Specification
from asymptotics.numerics.special import digammas
from oracles.mixture_families import log_densities

NORMAL, INPUT = Column(), Column("input")
CATEGORY, BINOMIAL = Column("categorical", levels=(1.0, 2.0, 5.0)), Column("binomial", trials=12)
MODELS = {
    "missing": Specification((NORMAL,) * 3),
    "missing, diagonal": Specification((NORMAL,) * 3, "diag"),
    "t": Specification((NORMAL,) * 2, heavy_tails=True),
    "missing, tied t": Specification((NORMAL,) * 3, "tied", heavy_tails=True),
    "lognormal": Specification((Column("lognormal"), NORMAL, Column("lognormal", 50.0, -1))),
    "poisson": Specification((Column("poisson"),)),
    "negative binomial": Specification((Column("negative-binomial"),) * 2),
    "binomial": Specification((BINOMIAL,)),
    "missing, categories": Specification((CATEGORY,) * 4),
    "missing, mixed": Specification((Column("poisson"), NORMAL, CATEGORY, NORMAL), heavy_tails=True),
    "point": Specification((Column(point=-20.0), NORMAL)),
    "regression": Specification((INPUT, INPUT, NORMAL)),
    "t regression": Specification((INPUT, NORMAL), heavy_tails=True),
}


def sample(name, n, seed=0):
    """Two groups of 40 and 60 per cent."""
    generator, model = np.random.default_rng(seed), MODELS[name]
    group, common = generator.random(n) < 0.6, generator.standard_normal(n)
    spread = np.sqrt(4 / generator.chisquare(4, n)) if model.heavy_tails else 1
    x = np.empty((n, len(model.columns)))
    for j, column in enumerate(model.columns):
        z = 6 * group + spread * (0.6 * common + 0.8 * generator.standard_normal(n))
        x[:, j] = {
            "normal": z,
            "input": generator.uniform(0, 3, n),
            "lognormal": column.origin + column.side * np.exp(z / 4),
            "poisson": generator.poisson(2 + 9 * group),
            "negative-binomial": generator.negative_binomial(5, np.where(group, 0.1, 0.6)),
            "binomial": generator.binomial(12, 0.2 + 0.5 * group),
            "categorical": np.array([1, 2, 5])[generator.binomial(2, 0.2 + 0.6 * group)],
        }[column.family]
        if column.point is not None:
            x[generator.random(n) < 0.5 - 0.4 * group, j] = column.point
    if model.inputs:
        x[:, -1] += (3 * group - 1) * x[:, 0]
    return np.where(generator.random(x.shape) < 0.15 * ("missing" in name), np.nan, x)


def two(x, model, **options):
    return next(islice(Problem(x, model, tolerance=1e-9, **options).path(), 1, None))


@pytest.mark.parametrize("name", MODELS)
def test_the_likelihood_is_scipys(name):
    x, fresh = sample(name, 90), sample(name, 20, 1)
    fit = two(x, MODELS[name])
    assert fit.log_likelihood == pytest.approx(log_densities(fit, x).sum(), abs=1e-6)
    assert_allclose(fit.evaluate(fresh)[0], log_densities(fit, fresh), atol=1e-8)


@pytest.mark.parametrize("name", MODELS)
def test_no_small_move_raises_the_likelihood_and_the_groups_are_found(name):
    x, model, generator = sample(name, 600), MODELS[name], np.random.default_rng(2)
    fit = two(x, model)
    assert sorted(fit.weights) == pytest.approx([0.4, 0.6], abs=0.06)
    d = len(model.measured)
    for _ in range(20):
        shift, turn = generator.normal(size=(2, d)), generator.normal(size=(2, d, d))
        tilt = generator.normal(size=fit.others.shape)
        tilt[:, : model.heavy_tails] = tilt[0, : model.heavy_tails]
        turn = (
            turn[:1] if model.covariance.shared else turn * np.eye(d) if model.covariance.diagonal else turn
        )
        ends = []
        for step in (-1e-4, 1e-4):
            root = np.linalg.cholesky(fit.scales) @ (np.eye(d) + step * turn)
            moved = replace(
                fit,
                locations=fit.locations + step * shift,
                scales=root @ root.transpose(0, 2, 1),
                others=fit.others * np.exp(step * tilt),
            )
            ends.append(moved.evaluate(x)[0].sum())
        assert abs(ends[1] - ends[0]) / 2e-4 < 0.05


@pytest.mark.parametrize("name", [name for name in MODELS if "regression" not in name])
def test_draws_have_the_stated_moments(name):
    fit = two(sample(name, 600), MODELS[name])
    if fit.specification.heavy_tails:
        fit.others[:, 0] = 1 / 12  # so that a variance can be estimated
        fit = replace(fit)
    rows, labels = fit.sample(100_000, np.random.default_rng(3))
    for k, (mean, covariance) in enumerate(zip(fit.means, fit.covariances, strict=True)):
        unit = np.sqrt(covariance.diagonal())
        assert_allclose((rows[labels == k].mean(axis=0) - mean) / unit, 0, atol=0.02)
        assert_allclose((np.cov(rows[labels == k].T) - covariance) / np.outer(unit, unit), 0, atol=0.05)


@pytest.mark.parametrize("name", ["missing, mixed", "negative binomial", "t regression"])
def test_weights_count_rows(name):
    x, counts = sample(name, 150), np.random.default_rng(4).integers(1, 4, 150)
    repeated = Problem(x.repeat(counts, axis=0), MODELS[name])
    weighted = two(x, MODELS[name], weights=counts.astype(float), steps=repeated.steps)
    assert weighted.log_likelihood == pytest.approx(counts @ log_densities(weighted, x), abs=1e-6)
    assert weighted.log_likelihood == pytest.approx(
        two(x.repeat(counts, axis=0), MODELS[name]).log_likelihood
    )


def test_impossible_values_have_no_density_and_no_say():
    fit = two(sample("missing, mixed", 300), MODELS["missing, mixed"])
    log_density, shares = fit.evaluate([[-1, 2.5, 7, 3], [np.nan, 2.5, np.nan, 3], [np.nan] * 4])
    assert log_density[0] == -np.inf and log_density[2] == pytest.approx(0, abs=1e-9)
    assert_allclose(shares, [shares[1], shares[1], fit.weights])


@pytest.mark.parametrize("name", ["tied-orientation", "tied-shape"])
def test_shared_axes_and_shapes_are_shared_and_at_a_maximum(name):
    generator = np.random.default_rng(5)
    x = np.vstack(
        [generator.normal(size=(150, 3)) @ generator.normal(size=(3, 3)) + 15 * k for k in range(2)]
    )
    fit = two(x * [1, 10, 0.5], name)
    x, (first, second) = x * [1, 10, 0.5], fit.covariances
    values, axes = np.linalg.eigh(fit.covariances)
    if name == "tied-orientation":
        assert_allclose(first @ second, second @ first, atol=1e-7 * np.abs(first @ second).max())
    else:
        assert_allclose(values[0] / values[1], values[0, 0] / values[1, 0], rtol=1e-7)
    for _ in range(50):
        skew, stretch = 1e-3 * generator.normal(size=(2, 3, 3)), np.exp(1e-3 * generator.normal(size=(2, 3)))
        if name == "tied-orientation":
            skew = skew[:1]
        else:
            stretch = stretch[0] * stretch[1, :2, None]
        skew = skew - skew.transpose(0, 2, 1)
        turned = np.linalg.solve(np.eye(3) - skew, np.eye(3) + skew) @ axes
        moved = replace(fit, scales=turned * (values * stretch)[:, None] @ turned.transpose(0, 2, 1))
        assert moved.evaluate(x)[0].sum() < fit.log_likelihood + 1e-6


def test_parameter_counts_are_those_of_celeux_and_govaert():
    counts = {
        name: Specification((NORMAL,) * 4, name, name in ("ppca", "fa")).parameters(3) - 14
        for name in COVARIANCE_TYPES
    }
    assert list(counts.values()) == [30, 10, 12, 4, 3, 1, 18, 24, 15, 24]
    assert [MODELS[name].parameters(2) for name in ("t", "missing, categories", "regression")] == [12, 17, 9]


@pytest.mark.parametrize("x", [1e-4, 0.5, 3.0, 10.0, 1e6])
def test_digammas_are_scipys(x):
    assert_allclose(digammas(x), special.polygamma([0, 1], x), rtol=1e-12)

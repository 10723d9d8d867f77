"""The statistics and draws of the bootstrap tests, and what they must not take for a unit."""

import numpy as np
import pytest
from scipy import stats

from asymptotics.selection.mixtures import MixtureLadder
from asymptotics.selection.networks import NetworkLadder
from asymptotics.selection.tally import tally

SIGNALS = {
    "none": (0, np.zeros_like),
    "unit": (1, lambda x: 2 * np.tanh(3 * x)),
    "bump": (2, lambda x: 6 * (np.tanh(60 * (x + 0.05)) - np.tanh(60 * (x - 0.05)))),
}


def regression(signal, seed, n=150):
    generator = np.random.default_rng(seed)
    x = np.linspace(-1, 1, n)
    return x, signal(x) + generator.standard_normal(n)


def rejects(null, seed=0):
    generator = np.random.default_rng(seed)
    values = (null.draw(generator).evidence for _ in range(19))
    return tally(null.observed.evidence, values, 19, 0.05).p_value <= 0.05


def mixture_likelihood(mixture, x):
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    return np.log(sum(weight * stats.multivariate_normal(*shape).pdf(x) for weight, *shape in parts)).sum()


def network_likelihood(network, x, y):
    residual = y - np.tanh(np.outer(x, network.a) + network.c) @ network.b - network.d
    return stats.norm.logpdf(residual, scale=np.sqrt(np.mean(residual**2))).sum()


@pytest.mark.parametrize("covariance_type", ["full", "tied", "diag", "spherical"])
def test_a_mixture_statistic_is_twice_the_likelihood_gap(covariance_type):
    generator = np.random.default_rng(1)
    x = generator.normal(size=(120, 2)) * [1, 3] + 4 * generator.integers(2, size=(120, 1))
    ladder = MixtureLadder(x, covariance_type)
    for size in (1, 2, 3):
        null = ladder.null(size)
        smaller, larger = (mixture_likelihood(ladder.fitted(k).model, x) for k in (size, size + 1))
        assert null.observed.ratio == pytest.approx(2 * (larger - smaller), abs=1e-6)
        assert min(*null.observed, *(null.draw(generator).ratio for _ in range(5))) >= 0
        # A draw is searched as data would be.
        as_data = MixtureLadder(null.sample(np.random.default_rng(2)), covariance_type).null(size)
        assert null.draw(np.random.default_rng(2)) == pytest.approx(as_data.observed, abs=1e-6)


@pytest.mark.parametrize("outlier", [0, 30])
def test_a_network_statistic_is_twice_the_likelihood_gap(outlier):
    x, y = regression(SIGNALS["unit"][1], 2)
    y[40] += outlier
    ladder, generator = NetworkLadder(x, y), np.random.default_rng(3)
    for size in (0, 1, 2):
        null = ladder.null(size)
        smaller, larger = (network_likelihood(ladder.fitted(k).model, x, y) for k in (size, size + 1))
        assert ladder.fitted(size).log_likelihood == pytest.approx(smaller)
        assert null.observed.ratio == pytest.approx(2 * (larger - smaller), abs=1e-6)
        assert min(*null.observed, *null.draw(generator), *null.draw(generator)) >= 0


def test_mixture_draws_lie_on_the_grid_of_each_column():
    generator, steps, origin = np.random.default_rng(4), np.array([0.25, 2.0]), np.array([0.1, 1001.0])
    x = np.rint(generator.normal(size=(200, 2)) * 3) * steps + origin
    places = (MixtureLadder(x).null(2).sample(generator) - origin) / steps
    np.testing.assert_allclose(places, np.rint(places), atol=1e-6)
    assert (np.diff(np.sort(np.rint(places), axis=0), axis=0) == 1).any(axis=0).all()  # and on no coarser one


def test_wild_draws_keep_the_size_and_place_of_each_residual():
    x, y = regression(SIGNALS["unit"][1], 5)
    null = NetworkLadder(x, y).null(1)
    output = null.model(null.x)
    signs = (null.sample(np.random.default_rng(6)) - output) / (
        y[np.searchsorted(x, null.x.ravel())] - output
    )
    np.testing.assert_allclose(np.abs(signs), 1)
    assert 0.35 < np.mean(signs > 0) < 0.65


@pytest.mark.parametrize("outlier", [30, 1e6])
@pytest.mark.parametrize("signal", SIGNALS)
def test_a_gross_outlier_is_not_taken_for_a_unit(signal, outlier):
    units, function = SIGNALS[signal]
    rejected = 0
    for seed in range(3):
        x, y = regression(function, seed)
        y[30] += outlier
        ladder = NetworkLadder(x, y)
        null = ladder.null(units)
        assert np.sqrt(np.mean((null.model(x) - function(x)) ** 2)) < 0.5
        assert ladder.cautions(units)[0].startswith("Outliers: 1 of 150")
        rejected += rejects(null, seed)
    assert rejected <= 1  # a valid test errs twice in three less than once in 100 times


@pytest.mark.parametrize("outlier", [30, 1e6])
@pytest.mark.parametrize("signal", ["unit", "bump"])
def test_a_gross_outlier_does_not_hide_a_signal(signal, outlier):
    units, function = SIGNALS[signal]
    x, y = regression(function, 0)
    y[30] += outlier
    ladder = NetworkLadder(x, y)
    assert all(rejects(ladder.null(size)) for size in range(units))


@pytest.mark.parametrize("signal", ["unit", "bump"])
def test_a_target_without_noise_gets_its_own_size(signal):
    units, function = SIGNALS[signal]
    x = np.linspace(-1, 1, 200)
    ladder = NetworkLadder(x, function(x))
    assert [rejects(ladder.null(size)) for size in range(units + 1)] == [True] * units + [False]
    assert "exact" in ladder.cautions(units)[0]


def test_a_constant_target_is_refused():
    with pytest.raises(ValueError, match="constant"):
        NetworkLadder(np.arange(30.0), np.ones(30))


def test_a_narrow_bump_is_detected_against_no_unit():
    null = NetworkLadder(*regression(lambda x: SIGNALS["bump"][1](x) / 4, 7, n=400)).null(0)
    assert null.observed.evidence > 2 * null.observed.ratio  # one unit alone sees little of it
    assert rejects(null)


def test_mixture_cautions_count_components_from_one():
    x = np.concatenate([np.full(30, -20.0), np.random.default_rng(0).standard_normal(100)])
    ladder = MixtureLadder(x)
    (held,) = np.flatnonzero(ladder.fitted(2).model.at_floor)
    assert f"Component {held + 1} is held" in ladder.cautions(2)[0]

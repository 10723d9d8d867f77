from functools import partial
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import asymptotics as asy
from asymptotics.suprema.tails.edges import Neighbours, Ranks, pair_law
from asymptotics.suprema.tails.pairs import BellSpan, NetworkSpan, Tilt, with_high_pair
from asymptotics.suprema.tails.runs import with_high_run
from oracles import tails as oracle

TRUTH = asy.Network([2.0], [1.0], [0.3])


def inputs(n, seed=0):
    return np.sort(np.random.default_rng(seed).uniform(-1, 1, n))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(20, 80), st.integers(0, 2**32))
def test_each_pair_has_its_least_squares_fit(n, seed):
    generator, x = np.random.default_rng(seed), inputs(n, seed)
    residuals, true_unit = generator.standard_normal(n), np.tanh(2 * x + 0.3)
    units = np.tanh(np.c_[[9.0, 30.0, 14.0]] * (x - np.c_[x[[n // 4, n // 2, 3 * n // 4]]]))
    regular = [np.ones(n), true_unit, 1 - true_unit**2, x * (1 - true_unit**2)]
    bells, networks = (span.half_squares(units, residuals) for span in (BellSpan(), NetworkSpan(x, TRUTH)))
    for i, j in [(0, 1), (2, 0), (1, 2)]:
        assert bells[i, j] == pytest.approx(oracle.half_square([units[i] - units[j]], residuals), abs=1e-9)
        assert networks[i, j] == pytest.approx(oracle.half_square([*regular, *units[[i, j]]], residuals))
    assert np.isnan(bells.diagonal()).all() and np.isnan(networks.diagonal()).all()


def test_a_unit_comes_back_from_its_edge():
    x, network = inputs(50), asy.Network([8.0, -3.0], [1.0, 1.0], [2.0, 0.5])
    ranks = Ranks(x)
    assert ranks.outputs(ranks.edges(network)) == pytest.approx(np.tanh([8 * x + 2, 3 * x - 0.5]), abs=1e-6)


@pytest.mark.parametrize(("dimension", "centre"), [(1, 0.0), (3, 30.0), (40, 25.0)])
def test_a_tilt_draws_from_the_density_that_it_states(dimension, centre):
    tilt, generator = Tilt(dimension, centre), np.random.default_rng(0)
    drawn = [np.sum(tilt.moved(np.ones(dimension), generator) ** 2) / 2 for _ in range(2000)]
    grid = np.linspace(1e-9, 60, 6001)
    cdf = integrate.cumulative_trapezoid(
        tilt.ratio(grid) * stats.gamma.pdf(grid, dimension / 2), grid, initial=0
    )
    assert cdf[-1] == pytest.approx(1, abs=1e-4)
    assert stats.kstest(drawn, lambda t: np.interp(t, grid, cdf)).pvalue > 0.01


def test_pairs_are_drawn_from_the_density_that_is_stated():
    """The mean of 1(box) / density is the box's volume."""
    law, generator = pair_law(16), np.random.default_rng(0)
    pairs = np.array([law.draw(generator) for _ in range(6000)])
    inverse = np.array([1 / law.density(pair)[0, 1] for pair in pairs])
    (first, second), widths = pairs[:, :, 0].T, np.exp(pairs[:, :, 1])
    for low, high, apart in [(0.1, 1.0, 0.2), (0.1, 1.0, 3.0), (1.0, 16.0, 1.0), (0.3, 8.0, 12.0)]:
        inside = ((widths > low) & (widths < high)).all(axis=1) & (first > 0) & (first < 15)
        volume, error = oracle.mean_and_error(inverse * (inside & (abs(second - first) < apart)))
        assert error < 0.15 * volume
        assert abs(volume - 15 * 2 * apart * np.log(high / low) ** 2) < 3 * error


def test_neighbours_are_drawn_from_the_density_that_is_stated():
    near = Neighbours(np.array([[3.0, -1.0], [90.0, 1.0]]))
    edges = near.draw(100_000, np.random.default_rng(0))
    for centre in ([3.0, -0.5], [91.0, 1.0]):
        volume, error = oracle.mean_and_error((abs(edges - centre) < 1).all(axis=1) / near.density(edges))
        assert abs(volume - 4) < 3 * error < 0.2


def weighted_tail(x, span, search, aim, count):
    generator = np.random.default_rng(0)
    draws = [with_high_pair(x, span, search, generator, aim) for _ in range(count)]
    return oracle.mean_and_error([weight * (found.value > aim) for found, weight in draws])


@pytest.mark.parametrize(("n", "count"), [(1, 200), (2, 200), (30, 900)])
def test_a_bells_weight_is_exact_whatever_the_search(n, count):
    """With the interval scan as the search, the planting of runs gives the same tail in another way."""
    x, generator = inputs(n), np.random.default_rng(1)
    p, error = weighted_tail(x, BellSpan(), lambda e: asy.sup_interval(x, e), 22.0, count)
    expected, noise = oracle.mean_and_error([with_high_run(n, generator, 22.0)[1] for _ in range(2000)])
    assert abs(p - expected) < 3 * np.hypot(error, noise) < 0.7 * expected


def test_a_networks_weight_is_exact_whatever_the_search():
    """With two exact steps as the search, plain simulation is quick enough to reach a level near 1e-3."""
    n, aim = 20, 11.0
    sums = np.cumsum(np.random.default_rng(1).standard_normal((n, 100_000), np.float32), axis=0)
    best = np.zeros(sums.shape[1], np.float32)
    for i, j in combinations(range(1, n), 2):
        first, second, third = sums[i - 1], sums[j - 1] - sums[i - 1], sums[-1] - sums[j - 1]
        best = np.maximum(best, (first**2 / i + second**2 / (j - i) + third**2 / (n - j)) / 2)
    x = inputs(n)
    p, error = weighted_tail(
        x, NetworkSpan(x, asy.Network.constant()), partial(asy.sup_steps, x, hidden=2), aim, 900
    )
    expected, noise = oracle.mean_and_error(best > aim)
    assert abs(p - expected) < 3 * np.hypot(error, noise) < 0.7 * expected

"""The smooth searches with labels, radial units, bounded weights and unknown sigma."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asymptotics as asy
from oracles.networks import (
    best_of_random_starts,
    best_single_column,
    label_log_ratio,
    log_ratio,
    output,
    radial_output,
)

TRUTH = asy.Network([2.0], [1.5], [0.3], -0.2)
LABELS = asy.Bernoulli()


def sample(n, seed, truth=None, noise=None):
    generator = np.random.default_rng(seed)
    x = generator.uniform(-1, 1, n)
    return x, (noise or asy.Gaussian()).draw(output(truth, x), generator)


def two_units(x, w):
    return w[4] * np.tanh(w[0] * x + w[1]) + w[5] * np.tanh(w[2] * x + w[3]) + w[6]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(1, 120), st.integers(0, 10**6), st.sampled_from([1, 9]), st.sampled_from([None, TRUTH]))
def test_with_labels_witnesses_attain_the_values_and_the_floors_hold(n, seed, decimals, truth):
    x, y = sample(n, seed, truth, LABELS)
    x, units = x.round(decimals), 0 if truth is None else 1
    bell = asy.sup_bell(x, y, truth, LABELS)
    path = [asy.sup_network(x, y, units + surplus, truth, LABELS) for surplus in range(4)]
    for found in (bell, *path):
        assert found.value == pytest.approx(
            label_log_ratio(output(found.witness, x), output(truth, x), y), abs=1e-6
        )
    assert [found.value for found in path] == sorted(found.value for found in path)
    assert asy.sup_interval(x, y, truth, LABELS).value <= bell.value <= path[2].value
    if truth is None:
        assert all(path[h].value >= asy.sup_steps(x, y, h, LABELS).value for h in range(4))


@pytest.mark.parametrize("seed", range(4))
def test_with_labels_the_search_beats_training_from_random_starts(seed):
    x, y = sample(80, seed, TRUTH, LABELS)
    rival = best_of_random_starts(
        lambda w: label_log_ratio(two_units(x, w), output(TRUTH, x), y), lambda g: g.normal(0, 3, 7), 4, seed
    )
    assert asy.sup_network(x, y, 2, TRUTH, LABELS).value >= rival - 1e-3


def test_separated_labels_reach_the_supremum_at_infinite_weight():
    x = np.linspace(-1, 1, 200)
    y = (x > 0.3) * 1.0
    perfect = label_log_ratio(np.where(y, 100.0, -100.0), output(TRUTH, x), y)
    assert asy.sup_network(x, y, 1, TRUTH, LABELS).value == pytest.approx(perfect, abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_one_radial_unit_is_at_least_the_best_of_a_dense_grid(seed):
    x, y = sample(100, seed)
    centres, widths = np.meshgrid(np.linspace(-1.1, 1.1, 500), np.geomspace(2e-3, 3, 30))
    units = np.exp(-0.5 * ((x - centres.reshape(-1, 1)) / widths.reshape(-1, 1)) ** 2)
    found = asy.sup_network(x, y, 1, unit="rbf")
    assert found.value >= best_single_column(units, y) - 0.01
    assert found.value == pytest.approx(
        (y @ y - np.sum((y - radial_output(found.witness, x)) ** 2)) / 2, abs=1e-6
    )


@pytest.mark.parametrize("noise", [asy.Gaussian(0.5), LABELS])
def test_radial_networks_refit_the_truth_and_never_fall(noise):
    truth = asy.RBFNetwork([0.2], [2.0], [0.3], -0.5)
    x, _ = sample(3000, 1)
    y = noise.draw(radial_output(truth, x), np.random.default_rng(2))
    path = [asy.sup_network(x, y, hidden, truth, noise, unit="rbf") for hidden in (1, 2, 3)]
    assert 0 < path[0].value < path[1].value - 3 < path[2].value - 6
    assert path[0].witness.centres[0, 0] == pytest.approx(0.2, abs=0.1)
    assert path[2].value == pytest.approx(
        noise.log_ratio(y, radial_output(path[2].witness, x), truth(x)), abs=1e-6
    )


def test_a_radial_unit_isolates_the_largest_residual():
    x, y = sample(20_000, 3)
    assert asy.sup_network(x, y, 1, unit="rbf").value >= np.max(y**2) / 2


@pytest.mark.parametrize("n", [100, 3000])
@pytest.mark.parametrize("seed", range(3))
def test_bounded_weights_against_a_dense_grid(n, seed):
    x, y = sample(n, seed)
    a, c, c2 = (
        axis.reshape(-1, 1) for axis in np.meshgrid(np.linspace(0.5, 5, 7), *[np.linspace(-5, 5, 16)] * 2)
    )
    one, bell = asy.sup_network(x, y, 1, bound=5), asy.sup_bell(x, y, bound=5)
    assert one.value >= best_single_column(np.tanh(a * x + c), y) - 1e-3
    assert bell.value >= best_single_column(np.tanh(a * x + c) - np.tanh(a * x + c2), y, bias=False) - 1e-3
    two = asy.sup_network(x, y, 2, bound=5)
    assert two.value >= max(one.value, bell.value)
    for found in (one, bell, two):
        assert max(abs(found.witness.a).max(), abs(found.witness.c).max()) <= 5
        assert found.value == pytest.approx(log_ratio(found.witness, x, y), abs=1e-6)


@pytest.mark.parametrize("search", [asy.sup_bell, asy.sup_network])
def test_unknown_sigma_is_profiled(search):
    x, y = sample(200, 5)
    profiled = -100 * np.log1p(-2 * search(x, y).value / (y @ y))
    for scale in (1.0, 1e-5):
        assert search(x, scale * y, noise=asy.Gaussian(None)).value == pytest.approx(profiled, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"noise": LABELS}, "y must hold only 0 and 1"),
        ({"unit": "sine"}, "unit must be one of"),
        ({"unit": "rbf", "bound": 3}, "only to tanh"),
        ({"truth": TRUTH, "bound": 1}, "beyond the bound"),
        ({"bound": -1}, "bound must be a positive"),
        ({"truth": TRUTH, "unit": "rbf"}, "truth must be a RBFNetwork"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        asy.sup_network([1, 2, 3], [0, 2, 1], **options)


@pytest.mark.parametrize("seed", range(20))
def test_a_tight_bound_does_not_lose_the_bell(seed):
    x, y = sample(4000, seed)
    a, c, c2 = (axis.reshape(-1, 1) for axis in np.meshgrid([0.5, 1, 2], *[np.linspace(-2, 2, 7)] * 2))
    grid = best_single_column(np.tanh(a * x + c) - np.tanh(a * x + c2), y, bias=False)
    assert asy.sup_bell(x, y, bound=2).value >= grid - 1e-3

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asymptotics as asy
from oracles.networks import bell_score, best_bell_on_grid, log_ratio, output, trained_from

REFERENCE = json.loads((Path(__file__).parents[2] / "data" / "networks.json").read_text())
TRUTH = asy.Network([2.0], [1.5], [0.3], -0.2)
SEARCHES = [asy.sup_bell, asy.sup_network]


def noise_sample(n, seed):
    generator = np.random.default_rng(seed)
    return generator.uniform(-1, 1, n), generator.standard_normal(n)


def test_two_units_reach_the_best_of_600_starts():
    assert sum(asy.sup_network(s["x"], s["y"]).value > s["best2"] - 0.05 for s in REFERENCE) >= 27


def test_four_units_beat_the_reference_on_average():
    assert sum(asy.sup_network(s["x"], s["y"], hidden=4).value - s["best4"] for s in REFERENCE) >= 0


@pytest.mark.parametrize("seed", range(12))
def test_the_bell_is_at_least_the_best_of_its_grid(seed):
    x, y = noise_sample(120, seed)
    assert asy.sup_bell(x, y).value >= best_bell_on_grid(x, y) - 1e-9


def test_the_bell_witness_is_the_truth_plus_one_bell():
    x, noise = noise_sample(400, 0)
    y = output(TRUTH, x) + 0.3 * noise + np.exp(-((x / 0.1) ** 2))
    found = asy.sup_bell(x, y, TRUTH, asy.Gaussian(0.3))
    net = found.witness
    assert (net.a[0, 0], net.b[0], net.c[0], net.d) == (2.0, 1.5, 0.3, -0.2)
    assert net.a[1, 0] == pytest.approx(net.a[2, 0]) and net.b[1] == -net.b[2]
    assert found.value > asy.sup_interval(x, y, TRUTH, asy.Gaussian(0.3)).value + 1
    assert found.value == pytest.approx(log_ratio(net, x, y, TRUTH, 0.3), abs=1e-6)


def test_the_surface_matches_the_definition():
    x, y = noise_sample(300, 1)
    x = x.round(2)
    grid = [1.0, 30.0], [0.02, 0.3, 1.0], np.linspace(-1, 1, 7)
    expected = [[[bell_score(x, y / 2, xi, h, t) for t in grid[2]] for h in grid[1]] for xi in grid[0]]
    np.testing.assert_allclose(asy.bell_surface(x, y, *grid, noise=asy.Gaussian(2.0)), expected, atol=1e-10)


def test_a_steep_bell_far_from_the_data_scores_the_nearest_point():
    assert asy.bell_surface([0, 1], [3, -2], 1e6, 1e-3, [-5, 0.9]).ravel() == pytest.approx([3, -2])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 80), st.integers(0, 10**6), st.sampled_from([0, 1, 9]), st.booleans())
def test_witnesses_attain_the_values_and_the_floors_hold(n, seed, decimals, has_truth):
    x, noise = noise_sample(n, seed)
    x, truth = x.round(decimals), TRUTH if has_truth else None
    y = output(truth, x) + noise
    bell = asy.sup_bell(x, y, truth)
    path = [asy.sup_network(x, y, has_truth + surplus, truth) for surplus in range(5)]
    for found in (bell, *path):
        assert found.value == pytest.approx(log_ratio(found.witness, x, y, truth), abs=1e-6)
    assert [found.witness.hidden - has_truth for found in path] == list(range(5))
    assert [found.value for found in path] == sorted(found.value for found in path)
    assert asy.sup_interval(x, y, truth).value <= bell.value <= path[2].value
    if not has_truth:
        assert all(path[h].value >= asy.sup_steps(x, y, h).value for h in range(5))
        assert path[2].value <= asy.upper_bound(x, y, "two-units") + 1e-6


@pytest.mark.parametrize("n", [200, 20_000])
@pytest.mark.parametrize("sigma", [0.3, 1e-3])
def test_a_real_signal_is_fitted_as_well_as_by_training_from_the_answer(n, sigma):
    signal = asy.Network([6.0, 3.0, 20.0], [1.0, -2.0, 0.5], [3.0, -0.5, -14.0], 0.4)
    x, noise = noise_sample(n, 2)
    y = output(signal, x) + sigma * noise
    found = asy.sup_network(x, y, hidden=3, noise=asy.Gaussian(sigma))
    assert np.sum((y - output(found.witness, x)) ** 2) <= trained_from(signal, x, y) + 0.01 * sigma**2


def test_the_true_units_are_refitted():
    x, noise = noise_sample(5000, 3)
    y = output(TRUTH, x) + noise
    expected = (noise @ noise - trained_from(TRUTH, x, y)) / 2
    assert asy.sup_network(x, y, 1, TRUTH).value == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("search", SEARCHES)
def test_units_and_row_order_do_not_matter(search):
    changed = []
    for x, y in (noise_sample(300, seed) for seed in range(8)):
        value = search(x, y).value
        assert search(x[::-1], y[::-1]).value == value
        others = [search(x, scale * y, noise=asy.Gaussian(scale)).value for scale in (1e-6, 1e6)]
        for moved in (2000 + 20 * x, 1.7e9 + 3e7 * x, -1e-8 * x):
            found = search(moved, y)
            assert found.value == pytest.approx(log_ratio(found.witness, moved, y), abs=1e-6)
            others.append(found.value)
        changed.append(others != pytest.approx([value] * 5, abs=1e-4))
    assert sum(changed) <= 1  # on about one sample in 50, rounding sends a start to another maximum


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("kind", ["cauchy", "clumps", "geometric", "outlier", "constant", "zero", "trend"])
def test_awkward_samples(search, kind):
    x, y = noise_sample(3000, 4)
    x = {"cauchy": np.tan(x * np.pi / 2), "clumps": x + 1e7 * (x > 0), "geometric": np.exp(60 * x)}.get(
        kind, x
    )
    y = {"outlier": np.r_[1e6, y[1:]], "constant": 0 * y + 3, "zero": 0 * y, "trend": y + 50 * x}.get(kind, y)
    found = search(x, y)
    assert found.value >= asy.sup_interval(x, y).value
    assert found.value == pytest.approx(log_ratio(found.witness, x, y), rel=1e-12, abs=1e-6)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_smooth_bump_inside_one_of_two_distant_clumps_is_found(search):
    x, noise = noise_sample(4000, 5)
    bump = 3 / np.cosh(100 * (x + 0.5)) ** 2
    y = bump + noise
    assert search(x + 1e6 * (x > 0), y).value >= (y @ y - noise @ noise) / 2


@pytest.mark.parametrize("search", SEARCHES)
def test_any_array_like_works_and_is_left_alone(search):
    x, y = [3, 1, 2, 5, 4], [1, -2, 0, 4, 1]
    frozen = np.array(y, np.float32)
    frozen.flags.writeable = False
    kept = np.array([sorted(x), y], float)
    search(*kept)
    assert kept.tolist() == [sorted(x), y]
    assert search(pd.Series(x), frozen).value == search(x, y).value


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="hidden is 0, fewer than the 1 units of the truth"):
        asy.sup_network([1, 2], [1, 2], 0, TRUTH)
    with pytest.raises(ValueError, match="at most 32"):
        asy.sup_network([1, 2], [1, 2], 1000)
    with pytest.raises(ValueError, match="y contains NaN"):
        asy.sup_bell([1, 2], [1, np.nan])
    with pytest.raises(ValueError, match="centres"):
        asy.BellGrid(centres=0)


def test_two_opposite_neighbours_are_fitted_in_a_large_sample():
    """The two steps of such a spike are parallel to within 1e-5, which single precision alone would lose."""
    x, y = noise_sample(300_000, 6)
    y[np.argsort(x)[150_000:150_002]] = 7.0, -6.0
    assert asy.sup_network(x, y).value >= (49 + 36) / 2 - 0.5


def test_with_labels_a_pair_separates_more_than_any_run():
    """A step beside a smooth unit is positive on one side and negative on the other, and 0 further out."""
    y = np.array([0, 1] * 10 + [1] * 6 + [0] * 6 + [1, 0] * 10, float)
    x = np.r_[np.arange(20), 40 + np.arange(12), 72 + np.arange(20)]
    assert asy.sup_network(x, y, noise=asy.Bernoulli()).value >= 12 * np.log(2) - 0.01

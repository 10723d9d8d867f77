import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asymptotics as asy
from asymptotics.suprema.upper_bounds import MODELS, TWO_UNITS_LIMIT
from oracles.shapes import best_monotone_pieces, three_pieces_by_prefixes

UNIT = asy.Network([2.0], [1.5], [0.3])


def bounds(x, y, **options):
    return [asy.upper_bound(x, y, model, **options) for model in MODELS]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 15), st.integers(-4, 4)), min_size=1, max_size=25))
def test_bounds_equal_brute_force_with_ties(rows):
    x, y = np.transpose(rows)
    assert bounds(x, y) == pytest.approx([best_monotone_pieces(x, y, pieces) for pieces in (1, 2, 3)])


@pytest.mark.parametrize("seed", range(30))
def test_three_pieces_equal_the_quadratic_search(seed):
    generator = np.random.default_rng(seed)
    x = np.linspace(0, 1, 200)
    y = seed % 3 * np.sin(seed * x) * (1 + x) + generator.standard_normal(200) * (1, 0.02)[seed % 5 == 0]
    assert asy.upper_bound(x, y, "two-units") == pytest.approx(three_pieces_by_prefixes(y), rel=1e-10)


@pytest.mark.parametrize("hidden", [1, 2])
def test_a_network_without_noise_lies_in_its_shape_class(hidden):
    generator = np.random.default_rng(hidden)
    x = np.linspace(-3, 3, 300)
    for _ in range(100):
        y = asy.Network(*2 * generator.standard_normal((3, hidden)), 0.4)(x)
        assert asy.upper_bound(x, y, ("one-unit", "two-units")[hidden - 1]) == pytest.approx(y @ y / 2)


@pytest.mark.parametrize(
    "shape", [np.ones_like, np.exp, np.negative, lambda x: x**3 - x, lambda x: 1e9 * (x == -2)]
)
def test_large_samples_with_a_strong_signal_are_fitted_perfectly(shape):
    x = np.linspace(-2, 2, 100_000)
    assert asy.upper_bound(x, shape(x), "two-units") == pytest.approx(shape(x) @ shape(x) / 2)


def test_truth_and_sigma_are_removed():
    x, noise = np.random.default_rng(0).standard_normal((2, 100))
    small, constant = asy.Gaussian(1e-6), asy.Network.constant(3e-6)
    assert bounds(1e9 + x, 3e-6 + 1e-6 * noise, truth=constant.padded(1), noise=small) == pytest.approx(
        bounds(x, noise)
    )
    assert asy.upper_bound(x, UNIT(x) + noise, "bell", UNIT) == pytest.approx(bounds(x, noise)[1])


@pytest.mark.parametrize("model", ["one-unit", "two-units"])
def test_network_bounds_refuse_a_truth_with_units(model):
    with pytest.raises(ValueError, match="needs a constant truth"):
        asy.upper_bound([0, 1], [0, 1], model, UNIT)


def test_other_refusals():
    with pytest.raises(ValueError, match="model must be one of 'one-unit'"):
        asy.upper_bound([0, 1], [0, 1], "bells")
    with pytest.raises(ValueError, match="too far from the truth"):
        asy.upper_bound([0, 1], [0, 1e200], "bell")
    too_long = np.broadcast_to(0.0, TWO_UNITS_LIMIT + 1)
    with pytest.raises(ValueError, match="at most 10,000,000 points"):
        asy.upper_bound(too_long, too_long, "two-units")


@pytest.mark.parametrize("seed", range(5))
def test_exact_scans_stay_below_their_bounds(seed):
    x, y = np.random.default_rng(seed).standard_normal((2, 500))
    monotone, unimodal, three_pieces = bounds(x, y)
    assert asy.sup_steps(x, y, hidden=1).value <= monotone <= unimodal <= three_pieces
    assert asy.sup_interval(x, y).value <= asy.sup_steps(x, y, hidden=2).value <= unimodal

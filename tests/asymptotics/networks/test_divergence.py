"""The divergence of a fit, across features far too narrow for any fixed grid."""

import math

import numpy as np
import pytest

from asymptotics.networks.divergence import divergence, one_input
from asymptotics.networks.divergence.several_inputs import draw_points
from asymptotics.networks.noise import Bernoulli, Gaussian
from asymptotics.networks.radial import RBFNetwork
from asymptotics.networks.tanh import Network
from oracles import divergence as oracle

X = np.linspace(-0.93, 0.91, 50)


def half_square(fit, law, x=X, seed=0):
    zero = Network.constant(0.0, 1 if x.ndim == 1 else x.shape[1])
    return divergence([zero], fit, Gaussian(), law, x, np.random.default_rng(seed))


def bell(slope, place, height, half_width=1.0, inputs=1):
    slopes = np.full((2, inputs), slope / math.sqrt(inputs))
    return Network(slopes, [height, -height], [half_width - slope * place, -half_width - slope * place])


@pytest.mark.parametrize("law", ["uniform", "normal"])
@pytest.mark.parametrize(("slope", "height", "half_width"), [(1e4, 1, 1), (1e10, 1e5, 0.01), (1e9, 3, 1e4)])
def test_a_spike_of_any_width_has_its_closed_form(law, slope, height, half_width):
    found = half_square(bell(slope, 0.3217, height, half_width), law)
    expected = height**2 * oracle.bell_square(half_width) / slope * oracle.DENSITIES[law](0.3217) / 2
    assert found.value == pytest.approx(expected, rel=1e-4) and found.error is None


def test_a_radial_spike_has_its_closed_form():
    found = half_square(RBFNetwork([0.123], [1e4], [1e-8]), "uniform")
    assert found.value == pytest.approx(math.sqrt(math.pi) / 4, rel=1e-6)


def test_labels_with_huge_log_odds():
    truth, fit = Network([2], [1], [0]), Network([2.1], [1], [0.1]) + bell(1e7, -0.4, 1e4)
    expected = oracle.average(
        lambda x: oracle.label_divergence(oracle.tanh_sum(truth, x), oracle.tanh_sum(fit, x)),
        oracle.DENSITIES["normal"],
        12,
        oracle.around_units(fit),
    )
    found = divergence([truth], fit, Bernoulli(), "normal", X, np.random.default_rng(0))
    assert found.value == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("fit", "law", "square"),
    [
        (lambda x: np.sin(700 * x), "uniform", 0.5 - math.sin(1400) / 2800),
        (lambda x: np.sin(300 * x), "normal", 0.5),
        (lambda x: np.maximum(x - 0.1234, 0), "uniform", 0.8766**3 / 6),
        (lambda x: 1.0 * (x > 0.1234), "uniform", 0.8766 / 2),
        (lambda x: np.exp(-(((x - X[7]) / 1e-8) ** 2) / 2), "uniform", 1e-8 * math.sqrt(math.pi) / 2),
        (np.polynomial.Polynomial([0] * 10 + [1]), "normal", math.prod(range(1, 20, 2))),
    ],
)
def test_any_function_of_one_input(fit, law, square):
    assert half_square(fit, law).value == pytest.approx(square / 2, rel=1e-6)


def test_what_quadrature_cannot_resolve_is_refused(monkeypatch):
    monkeypatch.setattr(one_input, "_MOST_PANELS", 2**10)
    with pytest.raises(ArithmeticError, match="varies too quickly"):
        half_square(lambda x: np.sin(1e12 * x), "uniform")


@pytest.mark.parametrize("law", ["uniform", "normal", "disc"])
@pytest.mark.parametrize(("inputs", "half_width"), [(2, 1.0), (5, 300.0)])
def test_a_thin_slab_among_several_inputs(law, inputs, half_width):
    x = draw_points(law, 50, inputs, np.random.default_rng(1))
    found = half_square(bell(1e9, 0.4, 1e3, half_width, inputs), law, x)
    expected = 1e6 * oracle.bell_square(half_width) / 1e9 * oracle.diagonal_density(law, inputs)(0.4) / 2
    assert abs(found.value - expected) < 4 * found.error < 0.2 * expected


def test_a_corner_that_holds_a_billionth_of_the_inputs():
    corner, slope = math.sqrt(3), 1e3
    fit = Network(np.full((1, 3), slope / corner), [1e5], [-slope * corner - 2], 1e5)
    density = oracle.diagonal_density("uniform", 3)
    expected = oracle.average(
        lambda s: (1e5 * (1 + math.tanh(slope * (s - corner) - 2))) ** 2 / 2, density, corner, [corner - 0.02]
    )
    found = half_square(fit, "uniform", draw_points("uniform", 50, 3, np.random.default_rng(1)))
    assert abs(found.value - expected) < 4 * found.error < 0.2 * expected


def test_the_error_of_a_radial_spike_is_its_spread_over_seeds():
    fit, x = RBFNetwork([[0.2, -0.5]], [1e3], [1e-5]), np.zeros((5, 2))
    found = np.array([half_square(fit, "disc", x, seed) for seed in range(20)])
    assert found[:, 0].mean() == pytest.approx(1e6 * 1e-10 / 2, abs=4 * found[0, 1] / math.sqrt(20))
    assert 0.6 < found[:, 0].std(ddof=1) / found[:, 1].mean() < 1.5


@pytest.mark.parametrize("inputs", [1, 2])
def test_under_an_own_law_a_missed_spike_shows_in_the_error(inputs):
    def draw(generator):
        return generator.standard_normal((200, inputs)).squeeze()

    x, density = draw(np.random.default_rng(1)), oracle.DENSITIES["normal"]
    wide = bell(2.0, 0.0, 1.0, inputs=inputs)
    expected = oracle.average(
        lambda s: (math.tanh(2 * s + 1) - math.tanh(2 * s - 1)) ** 2 / 2, density, 12, []
    )
    found = half_square(wide, draw, x)
    assert abs(found.value - expected) < 4 * found.error < 0.04 * expected
    missed = half_square(bell(1e9, 0.4, 1e5, inputs=inputs), draw, x)
    assert missed.value < 1e10 * oracle.bell_square(1) / 1e9 * density(0.4) / 2 < missed.error

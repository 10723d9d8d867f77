import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import asymptotics as asy
from oracles.own_families import bump_peak, logistic_peak, one_column_peak, periodogram_peak, tangent_peak


@asy.unit(frequency=lambda n, power=1: (0, n**power))
def sinusoid(x, frequency):
    return np.cos(frequency * x), np.sin(frequency * x)


@asy.unit(centre=(-1, 1), width=lambda n: (0.5 / n, 2))
def bump(x, centre, width):
    return np.exp(-(((x - centre) / width) ** 2) / 2)


def noise(n, seed):
    generator = np.random.default_rng(seed)
    return generator.uniform(-1, 1, n), generator.standard_normal(n)


@pytest.mark.parametrize("n", [6, 40, 300])
def test_the_sinusoid_is_the_periodogram_and_its_witness_attains_it(n):
    x, y = noise(n, n)
    found = sinusoid.sup(x, 3 * y, asy.Gaussian(3))
    assert found.value == pytest.approx(periodogram_peak(x, y, n), abs=1e-6) and not found.exact
    ratio = stats.norm(found.witness(x), 3).logpdf(3 * y) - stats.norm(0, 3).logpdf(3 * y)
    assert found.value == pytest.approx(ratio.sum())
    profiled = sinusoid.sup(x, 3 * y, asy.Gaussian(None))
    assert profiled.value == pytest.approx(-n / 2 * math.log(1 - 2 * found.value / (y @ y)))
    assert profiled.witness.profile.values.max() == pytest.approx(profiled.value, abs=0.05)


def test_neighbours_on_the_grid_are_correlated_and_no_closer_than_they_need_be():
    x, y = noise(300, 0)
    chirp = asy.unit(rate=(0, 20))(lambda x, rate: np.cos(rate**2 * x + 1))
    columns = chirp(x, np.sort(chirp.sup(x, y).witness.profile.points, axis=0))
    columns /= np.linalg.norm(columns, axis=1, keepdims=True)
    correlations = np.sum(columns[1:] * columns[:-1], axis=1)
    assert correlations.min() > 0.8 and np.median(correlations) < 0.97


@pytest.mark.parametrize("seed", range(3))
def test_aliasing_does_not_pass_for_smoothness(seed):
    x, y = noise(30, seed)
    # Far from x = 0, distant frequencies often give nearly the same column.
    carrier = asy.unit(frequency=(0, 10))(lambda x, frequency: np.cos(frequency * (x + 100)))
    dense = one_column_peak(carrier, x, y, np.linspace(0, 10, 8000))
    assert carrier.sup(x, y).value == pytest.approx(dense, abs=2e-3)
    # At whole x, every point of an even grid of 128 steps has the same columns.
    periodic = replace(sinusoid, ranges={"frequency": (1, 1 + 256 * math.pi)})
    whole = np.arange(7.0)
    assert periodic.sup(whole, y[:7]).value >= periodogram_peak(whole, y[:7], 3.1) - 2e-3


@pytest.mark.parametrize("seed", range(2))
def test_a_bump_whose_width_spans_orders_of_magnitude(seed):
    x, y = noise(25, seed)
    assert bump.sup(x, y).value == pytest.approx(bump_peak(x, y, 0.02, 2), abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_a_step_whose_likelihood_is_rough_reaches_the_exact_scan(seed):
    x, y = noise(200, seed)
    step = asy.unit(place=(-1, 1))(lambda x, place: (x > place, 1))
    assert step.sup(x, y).value == pytest.approx(asy.sup_steps(x, y, 1).value)


def test_jumps_that_lie_across_the_axes_do_not_swell_the_grid():
    x, y = noise(15, 1)
    box = asy.unit(centre=(-1, 1), half=(0.001, 1))(lambda x, centre, half: abs(x - centre) < half)
    assert box.sup(x, y).value == pytest.approx(asy.sup_interval(x, y).value)


def test_three_parameters_and_two_inputs_recover_a_signal_without_noise():
    x = np.random.default_rng(0).uniform(-1, 1, (60, 2))
    wave = asy.unit(a=(0, 4), b=(-3, 3), c=(0, 3))(lambda x, a, b, c: np.cos(a * x[:, 0] + b * x[:, 1] + c))
    witness = wave.sup(x, 2 * wave(x, 3.1, -1.7, 0.4)).witness
    assert [*witness.parameters.values(), *witness.heights] == pytest.approx([3.1, -1.7, 0.4, 2], abs=1e-4)


def test_labels_are_fitted_by_logistic_regression_even_if_separated():
    x, y = noise(40, 2)
    slow = sinusoid.using(power=0.5)
    dense = logistic_peak(sinusoid, x, y > 0, np.linspace(0.01, 40**0.5, 20))
    assert slow.sup(x, y > 0, asy.Bernoulli()).value == pytest.approx(dense, abs=1e-4)
    assert slow.sup(x, x > 0, asy.Bernoulli()).value == pytest.approx(40 * math.log(2), abs=1e-4)


def test_a_sample_larger_than_a_block():
    x, y = noise(70_000, 3)
    found = asy.unit(shift=(0, 1))(lambda x, shift: (x + shift, 1)).sup(x, y)
    assert found.value == pytest.approx(asy.sup_regular(x, y, 2).value)


@pytest.mark.parametrize("seed", range(8))
def test_hartigans_tangent_gives_his_mixture(seed):
    z = noise(200, seed)[1] + 7 * (np.arange(200) < seed - 5)
    found = asy.tangent(mean=(-8, 8))(lambda z, mean: np.expm1(mean * z - mean**2 / 2)).sup(z)
    assert found.value == pytest.approx(asy.sup_hartigan(z, bound=8).value, abs=1e-5)
    assert found.value == pytest.approx(np.log(found.witness.ratio(z)).sum())


@pytest.mark.parametrize("heights", [(0, 1), (-1, 0), (-1, 1), (0, 0.05)])
def test_a_tangents_height_keeps_to_its_side(heights):
    z = noise(60, 4)[0]
    ripple = asy.tangent(frequency=(1, 9), heights=heights)(lambda z, frequency: np.sin(frequency * z))
    dense = tangent_peak(ripple, z, np.linspace(1, 9, 25), heights)
    assert ripple.sup(z).value == pytest.approx(dense, abs=1e-5)


def test_too_large_a_family_is_refused_after_a_small_part_of_its_grid():
    values = []

    @asy.unit(frequency=lambda n: (0, n))
    def counted(x, frequency):
        values.append(x.size * frequency.size)
        return np.cos(frequency * x)

    with pytest.raises(ValueError, match=r"more than 10,000 points.*frequency \(0 to 1e\+06\)"):
        counted.sup(np.linspace(-1, 1, 10**6), np.ones(10**6))
    assert sum(values) < 10**7


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, a: math.cos(a * x), "not vectorised"),
        (lambda x, a: x if a > 1 else -x, "not vectorised"),
        (lambda x, a: np.cos(a * x) - np.cos(a * x).mean(), "other values"),
        (lambda x, a: np.cos(a * x).T, "shape"),
        (lambda x, a: np.exp(1j * a * x), "real numbers"),
        (lambda x, a: None, "real numbers"),
        (lambda x, a: x**a, "gives nan at a = "),
        (lambda x, a: np.exp(200 * a * x), "rescale"),
        (lambda x, b: x, "parameters that have ranges"),
    ],
)
def test_a_faulty_function_is_refused_with_the_cause(function, message):
    with pytest.raises(ValueError, match=message):
        asy.unit(a=(0, 3))(function).sup(*noise(50, 0))


@pytest.mark.parametrize("ends", [(1, 1), (0, np.inf), 3, lambda n: (n, 2)])
def test_a_faulty_range_is_named(ends):
    with pytest.raises(ValueError, match="the range of a must"):
        asy.unit(a=ends)(lambda x, a: x * a).sup(*noise(5, 0))

from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from asymptotics import laws

LAWS_AT_SIZE = [laws.IntervalLimit, laws.IntervalScan, laws.LargestResidual, laws.OneStep, laws.HartiganLimit]

# n: the mean, median and 95% point of L in an independent simulation of at least 12,000 replicates.
SIMULATED_SCANS = {
    100: (4.906, 4.68, 7.53),
    1_000: (7.514, 7.29, 10.11),
    10_000: (10.038, 9.82, 12.59),
    100_000: (12.495, 12.28, 15.03),
}


@pytest.mark.parametrize("x", [0.1, 0.5, 2.0, 3.999, 4.0, 9.0])
def test_overshoot_equals_its_defining_sum(x):
    k = np.arange(1, 50_000)
    expected = 2 / x**2 * np.exp(-2 * np.sum(stats.norm.sf(x * np.sqrt(k) / 2) / k))
    assert laws.overshoot(x) == pytest.approx(expected, rel=1e-12)


def test_scan_constant():
    assert laws.scan_constant() == pytest.approx(0.859509, abs=1e-6)


@pytest.mark.parametrize("n", [50, 257, 20_000])
def test_interval_scan_equals_the_plain_sum(n):
    k = np.arange(1, n + 1)
    for level in np.log(n) + np.array([-1.0, 1.0, 4.0]):
        b = np.sqrt(2 * level)
        count = b**3 * stats.norm.pdf(b) / 2 * np.sum((n - k + 1) * laws.overshoot(b / k**0.5) ** 2 / k**2)
        assert laws.IntervalScan(n).cdf(level) == pytest.approx(np.exp(-count), abs=1e-5)


@pytest.mark.parametrize("n", SIMULATED_SCANS)
def test_interval_scan_is_close_to_simulation(n):
    law, (mean, median, upper) = laws.IntervalScan(n), SIMULATED_SCANS[n]
    assert law.mean() == pytest.approx(mean, abs=0.15)
    assert np.sqrt(2 * law.quantile(0.5)) == pytest.approx(np.sqrt(2 * median), abs=0.07)
    assert np.sqrt(2 * law.quantile(0.95)) == pytest.approx(np.sqrt(2 * upper), abs=0.05)


def test_interval_limit_is_approached_slowly():
    assert laws.IntervalLimit(100).mean() - SIMULATED_SCANS[100][0] == pytest.approx(0.3, abs=0.05)
    assert laws.IntervalLimit(10**9).mean() == pytest.approx(laws.IntervalScan(10**9).mean(), abs=0.02)


@pytest.mark.parametrize(("n", "mean"), [(10, 1.900), (100, 3.853), (1000, 5.957), (10**6, 12.522)])
def test_largest_residual_mean(n, mean):
    assert laws.LargestResidual(n).mean() == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize("n", [100, 601])
def test_one_step_upper_tail_matches_simulation(n):
    sums = np.random.default_rng(1).standard_normal((10_000, n)).cumsum(axis=1)
    left, k = sums[:, :-1], np.arange(1, n)
    values = (left**2 / k + (sums[:, -1:] - left) ** 2 / (n - k)).max(axis=1) / 2
    assert np.mean(values > laws.OneStep(n).quantile(0.95)) == pytest.approx(0.05, abs=0.01)
    assert laws.OneStep(n).mean() == pytest.approx(values.mean(), abs=0.25)


def test_chi_square_is_the_law_of_half_the_statistic():
    values = np.linspace(-1, 9, 21)
    np.testing.assert_allclose(laws.ChiSquare(3).cdf(values), stats.chi2.cdf(2 * values, 3))
    assert laws.ChiSquare(3).mean() == 1.5


def test_hartigan_limit_on_the_scale_of_twice_the_ratio():
    x, n = np.linspace(-3, 9, 13), 10**6
    values = (x + np.log(np.log(n)) - np.log(2 * np.pi**2)) / 2
    np.testing.assert_allclose(laws.HartiganLimit(n).cdf(values), np.exp(-np.exp(-x / 2)))


@pytest.mark.parametrize(
    "law", [laws.ChiSquare(2), *(law(n) for law in LAWS_AT_SIZE for n in (2, 10**9))], ids=repr
)
def test_every_law_is_a_distribution(law):
    cdf = law.cdf(np.concatenate([[-np.inf], np.linspace(-10, 70, 801), [np.inf]]))
    assert cdf[[0, -1]] == pytest.approx([0, 1], abs=1e-12)
    assert (np.diff(cdf) >= 0).all()
    probabilities = np.array([[0.01, 0.5], [0.95, 0.999]])
    np.testing.assert_allclose(law.cdf(law.quantile(probabilities)), probabilities, rtol=1e-8)
    assert law.mean() == pytest.approx(law.quantile((np.arange(1000) + 0.5) / 1000).mean(), abs=2e-3)


@pytest.mark.parametrize(
    "law", [laws.ChiSquare(3), *(law(n) for law in LAWS_AT_SIZE for n in (2, 1000, 10**30))], ids=repr
)
def test_the_upper_tail_falls_to_1e_300_and_is_inverted(law):
    values = np.linspace(law.quantile(0.01), law.isf(1e-300), 3000)
    sf = law.sf(values)
    assert (np.diff(sf) < 0).all() and (np.diff(law.cdf(values)) >= 0).all()
    np.testing.assert_allclose(sf + law.cdf(values), 1, rtol=1e-14)
    sizes = np.array([[0.9, 0.05], [1e-20, 1e-300]])
    np.testing.assert_allclose(law.sf(law.isf(sizes)), sizes, rtol=1e-9)
    np.testing.assert_array_equal(law.sf([-np.inf, np.inf, np.nan]), [1, 0, np.nan])


@pytest.mark.parametrize("value", [8.0, 50.0, 680.0])
def test_far_tails_equal_their_formulas(value):
    k, b = np.arange(1, 1001), np.sqrt(2 * value)
    count = b**3 * stats.norm.pdf(b) / 2 * np.sum((1001 - k) * laws.overshoot(b / k**0.5) ** 2 / k**2)
    with localcontext(prec=400):
        largest = float(1 - (1 - Decimal(stats.chi2.sf(2 * value, 1))) ** 1000)
    for law, expected in [
        (laws.IntervalScan(1000), -np.expm1(-count)),
        (laws.LargestResidual(1000), largest),
        (laws.ChiSquare(4), np.exp(-value) * (1 + value)),
        (laws.HartiganLimit(1000), stats.gumbel_r.sf(value, np.log(np.log(1000) / (2 * np.pi**2)) / 2)),
    ]:
        np.testing.assert_allclose(law.sf(value), expected, rtol=1e-5)


@pytest.mark.parametrize("value", [0.2, 3.0, 100.0, 680.0])
def test_one_step_equals_the_convolution_of_its_plain_sum(value):
    v = np.arange(1, 600) * (1 - np.arange(1, 600) / 600)

    def count(b):
        return b * stats.norm.pdf(b) * np.sum(laws.overshoot(b / np.sqrt(v)) / v)

    turn = optimize.minimize_scalar(lambda b: -count(b), bounds=(0.3, 2), options={"xatol": 1e-8}).x

    def beyond(z):
        b = np.sqrt(2 * value - z**2)
        tail = -np.expm1(-count(b)) if b > turn else 1 - np.exp(-count(turn)) * (b / turn) ** 2
        return 2 * stats.norm.pdf(z) * tail

    corner = np.sqrt(max(2 * value - turn**2, 0))
    inside = integrate.quad(beyond, 0, np.sqrt(2 * value), points=[corner], epsabs=0, epsrel=1e-7)[0]
    np.testing.assert_allclose(laws.OneStep(600).sf(value), inside + special.erfc(value**0.5), rtol=1e-5)


@pytest.mark.parametrize("law", [laws.IntervalScan(100), laws.OneStep(100)], ids=repr)
def test_the_mean_is_the_integral_of_the_upper_tail(law):
    assert law.mean() == pytest.approx(integrate.quad(law.sf, 0, 60, limit=200)[0], abs=1e-5)


@pytest.mark.parametrize("law", LAWS_AT_SIZE)
def test_a_size_may_be_a_whole_float(law):
    assert law(1e100) == law(np.float64(1e100)) == law(10**100)
    for size in (10.5, np.inf, np.nan):
        with pytest.raises(ValueError, match="n must be a whole number"):
            law(size)


@pytest.mark.parametrize("law", LAWS_AT_SIZE)
def test_bad_arguments_are_named(law):
    with pytest.raises(ValueError, match="n must be a whole number of at least 2"):
        law(1)
    with pytest.raises(ValueError, match="probability"):
        law(10).quantile(95)
    with pytest.raises(ValueError, match="probability"):
        law(10).isf(0)

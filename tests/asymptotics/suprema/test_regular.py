import numpy as np
import pytest
from scipy import stats

import asymptotics as asy


@pytest.mark.parametrize("dimension", [1, 2, 5])
def test_value_is_the_projection_and_the_witness_attains_it(dimension):
    x, y = np.random.default_rng(dimension).standard_normal((2, 80))
    found = asy.sup_regular(x, y, dimension, asy.Gaussian(0.5))
    projection = np.linalg.qr(np.vander(x, dimension))[0].T @ y
    assert found.exact
    assert found.value == pytest.approx(2 * projection @ projection)
    assert found.value == pytest.approx(2 * (y @ y - np.sum((y - found.witness(x)) ** 2)))


def test_twice_the_value_is_chi_square_even_at_small_n():
    samples = np.random.default_rng(0).standard_normal((2000, 2, 6))
    values = [2 * asy.sup_regular(x, y, 3).value for x, y in samples]
    assert stats.kstest(values, stats.chi2(3).cdf).pvalue > 0.01


def test_units_do_not_matter():
    x, y = np.random.default_rng(0).standard_normal((2, 80))
    moved = asy.sup_regular(1.7e9 + 1e3 * x, 1e-6 * y, 4, asy.Gaussian(1e-6))
    assert moved.value == pytest.approx(asy.sup_regular(x, y, 4).value, abs=1e-6)


def test_one_point():
    assert asy.sup_regular([3], [2], 1).value == pytest.approx(2)


@pytest.mark.parametrize(
    ("x", "dimension", "cause"),
    [([1, 1, 2, 2], 3, "only 2 distinct"), ([1, 2, 3, 1e15], 4, "unevenly"), ([1, 2, 3, 4], 0, "dimension")],
)
def test_a_dimension_that_x_cannot_carry_is_refused(x, dimension, cause):
    with pytest.raises(ValueError, match=cause):
        asy.sup_regular(x, [1, 0, 2, 1], dimension)

"""Awkward and invalid inputs to the interval and step suprema."""

import numpy as np
import pandas as pd
import pytest

import asymptotics as asy
from oracles.scans import plain_log_ratio

X, Y = np.arange(300.0), np.random.default_rng(0).standard_normal(300)
ULP = np.spacing(1.7e9)


@pytest.fixture(params=["sup_interval", "sup_steps"])
def search(request):
    return getattr(asy, request.param)


def test_row_order_does_not_matter(search):
    order = np.random.default_rng(1).permutation(300)
    for x in (X, X // 40):
        assert search(x[order], Y[order]).value == pytest.approx(search(x, Y).value, rel=1e-12)


def test_tied_points_are_never_separated(search):
    assert search(np.full(300, 7.0), Y).value == pytest.approx(Y.sum() ** 2 / 600)
    assert search([0, 0, 1, 1], [5, -5, 3, -3]).value == 0


@pytest.mark.parametrize(
    "x",
    [
        1900 + X / 12,
        1.7e9 + X,
        1.7e9 + 2 * ULP * X,
        1.7e18 + 1024 * X,
        -X,
        1e-300 * X,
        1e305 * (X - 150),
        np.sinh(X - 150),
        X + 1e12 * (X > 100),
    ],
    ids=["years", "unix", "two ulps", "nanoseconds", "falling", "tiny", "huge", "heavy tails", "clumps"],
)
def test_only_the_order_of_x_matters(search, x):
    found = search(x, Y)
    assert found.value == pytest.approx(search(X, Y).value, rel=1e-12)
    assert plain_log_ratio(found.witness, x, Y) == pytest.approx(found.value, abs=1e-9)


@pytest.mark.parametrize("x, tied", [(1.7e9 + ULP * (X + X // 7), X // 7), (5e-324 * 4 * X, 0 * X)])
def test_inputs_too_close_to_cut_between_count_as_tied(search, x, tied):
    found = search(x, Y)
    assert found.value == search(tied, Y).value
    assert plain_log_ratio(found.witness, x, Y) == pytest.approx(found.value, abs=1e-9)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_units_of_y_do_not_matter(search, scale):
    found = search(X, scale * Y, noise=asy.Gaussian(scale))
    assert found.value == pytest.approx(search(X, Y).value, rel=1e-12)
    assert plain_log_ratio(found.witness, X, scale * Y, sigma=scale) == pytest.approx(found.value, abs=1e-9)


def test_an_offset_in_y_does_not_move_the_steps():
    np.testing.assert_array_equal(asy.sup_steps(X, Y + 1e8, 4).witness.c, asy.sup_steps(X, Y, 4).witness.c)


def test_a_huge_outlier_is_isolated(search):
    y = np.where(X == 77, 1e12, Y)
    found = search(X, y)
    assert found.value == pytest.approx(5e23, rel=1e-14)
    assert np.flatnonzero(found.witness(X) > 1e3).tolist() == [77]


def read_only(values):
    values = values.copy()
    values.flags.writeable = False
    return values


@pytest.mark.parametrize(
    "convert",
    [list, pd.Series, pd.DataFrame, np.int32, np.float32, np.copy, read_only, lambda v: v.repeat(2)[::2]],
)
def test_containers_work_and_are_not_modified(search, convert):
    x, y = X[::-1].copy(), np.round(3 * Y)
    given_x, given_y = convert(x), convert(y)
    assert search(given_x, given_y).value == search(x, y).value
    np.testing.assert_array_equal(np.ravel(given_x), X[::-1])
    np.testing.assert_array_equal(np.ravel(given_y), np.round(3 * Y))


def test_one_and_two_points(search):
    assert search([3], [2]).value == 2
    assert search([3, 4], [2, 2]).value == 4
    assert asy.sup_interval([3, 4], [1, -2]).value == 2
    assert asy.sup_steps([3, 4], [1, -2]).value == 2.5


@pytest.mark.parametrize(
    "x, y, message",
    [
        ([0, np.nan], [0, 0], "x contains NaN"),
        ([0, 1], [0, np.inf], "y contains infinity"),
        ([0, 1], [0], "same length"),
        ([], [], "x is empty"),
        (["a", "b"], [0, 1], "x must hold numbers"),
        (np.zeros((2, 2)), [0, 1], "takes at most 1 input"),
        (X, 1e200 * Y, "y is too large for sigma"),
        (X, 1e153 + 0 * Y, "y is too large for sigma"),
    ],
)
def test_bad_samples_are_named(search, x, y, message):
    with pytest.raises(ValueError, match=message):
        search(x, y)


@pytest.mark.parametrize("hidden", [-1, 1.5, True, "2", 10**30, 50_000])
def test_bad_unit_counts_are_named(hidden):
    with pytest.raises(ValueError, match="hidden"):
        asy.sup_steps(np.arange(10**5), np.zeros(10**5), hidden)

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asymptotics as asy
from asymptotics.suprema.arma.likelihood import MOST_ROOTS
from asymptotics.suprema.arma.ridge import grids
from oracles import arma as oracle

PROFILED = asy.Gaussian(None)
TRUTHS = [(0, 0), (0.7, 0.3), (-0.5, 0.9), (0.999, -0.95), (1.0, 0.0), (0.0, -1.0), (-0.99, 0.9)]


def log_ratio(model, y, profiled=True):
    null = asy.ARMA(0, 0, math.sqrt(np.mean(y * y)) if profiled else model.sigma)
    return model.log_likelihood(y) - null.log_likelihood(y)


@pytest.mark.parametrize("n", [1, 2, 7, 500])
@pytest.mark.parametrize(("ar", "ma"), [(0, 0), (0.5, -0.5), (0.8, 0.4), (-0.999, 0.99), (0.3, -1.0)])
def test_the_likelihood_is_that_of_statsmodels(n, ar, ma):
    y = 3 * np.random.default_rng(n).standard_normal(n)
    model = oracle.statsmodels_model(y)
    model.ssm.tolerance = 0  # by default its filter stops updating the variance early
    assert asy.ARMA(ar, ma, 2.0).log_likelihood(y) == pytest.approx(model.loglike([ar, ma, 4.0]), rel=1e-9)


@pytest.mark.parametrize("n", [3, 5, 12, 60, 400])
@pytest.mark.parametrize("truth", TRUTHS)
def test_the_supremum_is_never_below_the_fit_of_statsmodels(n, truth):
    for seed in range(4):
        y = oracle.series(n, *truth, np.random.default_rng([n, seed]))
        theirs = oracle.log_ratio(y, *oracle.statsmodels_fit(y), profiled=True)
        assert asy.sup_arma(y, noise=PROFILED).value >= theirs - 1e-6


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    n=st.integers(2, 50),
    truth=st.sampled_from([(0, 0)] * 4 + TRUTHS),
    bound=st.sampled_from([0.05, 0.8, 0.99, 1.0]),
    profiled=st.booleans(),
    seed=st.integers(0, 10**6),
)
def test_the_witness_attains_the_value_and_a_dense_search_finds_no_more(n, truth, bound, profiled, seed):
    y = oracle.series(n, *truth, np.random.default_rng(seed))
    found = asy.sup_arma(y, bound, PROFILED if profiled else asy.Gaussian(1.0))
    witness = found.witness
    assert abs(witness.ma) <= bound and not found.exact
    assert found.value == pytest.approx(oracle.log_ratio(y, witness.ar, witness.ma, profiled), abs=1e-6)
    assert found.value == pytest.approx(log_ratio(witness, y, profiled), abs=1e-8)
    assert found.value >= oracle.supremum(y, bound, profiled) - 1e-6


def test_no_peak_near_the_ends_of_the_ridge_is_missed():
    n, generator, near_an_end = 5000, np.random.default_rng(0), 0
    steps = [
        (t, du / math.sqrt(n) * math.cosh(t)) for t in np.arange(-6, 6, 0.13) for du in (-2.5, -1.5, 1.5, 2.5)
    ]
    for _ in range(25):
        y = generator.standard_normal(n)
        found = asy.sup_arma(y)
        best = max(asy.ARMA(math.tanh(t + du), -math.tanh(t)).log_likelihood(y) for t, du in steps)
        assert found.witness.log_likelihood(y) >= best - 1e-8
        near_an_end += abs(found.witness.ma) > 0.99
    assert near_an_end >= 3


@pytest.mark.parametrize("sign", [1, -1])
def test_the_corner_reaches_a_random_mean(sign):
    n = 1000
    y = np.random.default_rng(1).standard_normal(n)
    y = (y - y.mean() + 5 / math.sqrt(n)) * sign ** np.arange(n)
    assert asy.sup_arma(y).value >= (25 - 1 - math.log(25)) / 2 - 1e-5


@pytest.mark.parametrize("offset", [1e2, 1e4, 1e6])
def test_a_far_mean_does_not_spoil_the_search(offset):
    y = offset + np.cumsum(np.random.default_rng(2).standard_normal(300))
    walks = (asy.ARMA(1 - 0.5 / offset**2, ma) for ma in np.linspace(-0.2, 0.2, 41))
    best = max(walk.log_likelihood(y) for walk in walks)
    assert asy.sup_arma(y, noise=PROFILED).witness.log_likelihood(y) >= best - 1e-6


@pytest.mark.parametrize("scale", [1e-200, 3.0, 1e200])
def test_units_time_reversal_and_alternation_change_nothing(scale):
    y = oracle.series(203, 0.4, -0.2, np.random.default_rng(3))
    for plain, scaled in ((PROFILED, PROFILED), (asy.Gaussian(1.0), asy.Gaussian(scale))):
        for same in (y, y[::-1], y * (-1) ** np.arange(len(y))):
            expected = asy.sup_arma(y, noise=plain).value
            assert asy.sup_arma(scale * same, noise=scaled).value == pytest.approx(expected, abs=1e-7)


def test_the_smallest_samples_have_their_closed_forms():
    assert asy.sup_arma([3.0]).value == pytest.approx((9 - 1 - math.log(9)) / 2)
    assert asy.sup_arma([3.0], noise=PROFILED).value == pytest.approx(0, abs=1e-12)
    assert asy.sup_arma(np.zeros(10)).value == 0
    assert asy.sup_arma([1, 2], noise=PROFILED).value == pytest.approx(-math.log(1 - 0.8**2) / 2)


def test_the_roots_of_any_series_fit_the_working_space():
    assert len(grids(10**15, 1.0)[0]) <= MOST_ROOTS


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([],), "empty"),
        (([1, np.nan],), "NaN"),
        ((np.ones((3, 2)),), "shape"),
        (([1e101, 1],), "at most"),
        (([1, 2], 0), "positive"),
        (([1, 2], 1.5), "at most 1"),
        (([1, 0], None, asy.Bernoulli()), "Gaussian"),
        (([0, 0], None, PROFILED), "zeros"),
        (([2, 2, 2], None, PROFILED), "infinite"),
        (([2, -2, 2], None, PROFILED), "infinite"),
    ],
)
def test_bad_input_is_refused_by_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        asy.sup_arma(*arguments)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from asymptotics import laws
from asymptotics.suprema.interval import scan
from asymptotics.suprema.tails.runs import chance_of_high_runs, run_chances, with_high_run
from oracles import tails as oracle


def weighted(n, aim, count, seed=0):
    generator = np.random.default_rng(seed)
    samples, weights = zip(*(with_high_run(n, generator, aim) for _ in range(count)), strict=True)
    return np.array([scan(sample, np.ones(n))[0] for sample in samples]), np.array(weights)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 200), st.floats(0, 6), st.floats(-0.5, 0.5), st.integers(0, 2**32))
def test_skipping_blocks_loses_no_run(n, score, drift, seed):
    residuals = np.random.default_rng(seed).normal(drift, 1, n)
    chances = run_chances(n, score)[0]
    assert chances @ np.arange(n, 0, -1) == pytest.approx(1)
    found = chance_of_high_runs(np.r_[0, np.cumsum(residuals)], score, chances)
    assert found == pytest.approx(oracle.chance_of_high_runs(residuals, score, chances))


def test_one_observation_has_the_normal_tail():
    values, weights = weighted(1, 20.0, 5)
    assert (values > 20).all()
    assert weights == pytest.approx(stats.chi2.sf(40, 1), rel=1e-9, abs=0)


@pytest.mark.parametrize("level", [6.0, 7.5, 11.0])
def test_the_tail_is_that_of_plain_simulation(level):
    """At n = 12, the last level is passed about 1.5 times in 10,000."""
    sums = np.cumsum(np.random.default_rng(1).standard_normal((13, 400_000), np.float32), axis=0)
    plain = np.max([((sums[k:] - sums[:-k]) ** 2).max(axis=0) / (2 * k) for k in range(1, 13)], axis=0)
    values, weights = weighted(12, level - 1, 2000)
    (p, error), (expected, noise) = map(oracle.mean_and_error, (weights * (values > level), plain > level))
    assert abs(p - expected) < 3 * np.hypot(error, noise)


def test_the_far_tail_is_near_the_known_law():
    law = laws.IntervalScan(1000)
    p, error = oracle.mean_and_error(weighted(1000, float(law.isf(1e-9)), 2000)[1])
    assert error < 0.04 * p
    assert abs(p - 1e-9) < 3 * error + 0.03e-9  # the law is itself an approximation

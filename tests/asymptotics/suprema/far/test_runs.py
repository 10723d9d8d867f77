"""The planting of runs: against direct samples, brute force in the window, and the limit law."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from asymptotics import laws, sup_interval
from asymptotics.suprema.far.levels import score_at
from asymptotics.suprema.far.runs import draw_run_tail, high_runs
from asymptotics.suprema.far.thinning import thinned


@settings(derandomize=True, deadline=None)
@given(st.floats(-200, -0.5), st.sampled_from([0.0, 0.7, 1.3]))
def test_a_score_has_the_chance_that_was_asked_for(exponent, guess):
    wanted = stats.norm.isf(10**exponent / 2)
    assert score_at(10**exponent, min(guess * wanted, wanted + 1)) == pytest.approx(wanted, abs=1e-8)


@pytest.mark.parametrize("n", [1e4, 1e30, 1e100])
def test_runs_fall_and_each_is_the_best_in_its_window(n):
    runs = list(islice(high_runs(n, np.random.default_rng(1)), 40))
    assert np.all(np.diff([run.value for run in runs]) < 0)
    for run in (run for run in runs if len(run.residuals) < 600):
        sums = np.r_[0, run.residuals.cumsum()]
        i, j = np.triu_indices(len(sums), 1)
        gains = (sums[j] - sums[i]) ** 2 / (2 * (j - i))
        assert (i[gains.argmax()], j[gains.argmax()]) == (run.start, run.stop)
        assert gains.max() == pytest.approx(run.value)
        _, residual, fitted = run.spike()
        assert fitted @ (residual - fitted / 2) == pytest.approx(run.value)


def test_a_sample_runs_out_of_clumps():
    with pytest.raises(ArithmeticError, match="no more clumps"):
        list(high_runs(100.0, np.random.default_rng(1)))


def test_planted_and_direct_samples_have_one_law():
    generator, x = np.random.default_rng(2), np.arange(10_000.0)
    direct = [sup_interval(x, generator.standard_normal(len(x))).value for _ in range(3000)]
    far = np.array([next(high_runs(1e4, generator)).value for _ in range(6000)])
    assert stats.ks_2samp(direct, far).pvalue > 0.01
    assert stats.ks_2samp(direct, far + 0.2).pvalue < 0.01


def test_the_limit_law_holds_at_the_largest_size():
    generator = np.random.default_rng(3)
    far = [next(high_runs(1e100, generator)).value for _ in range(3000)]
    assert stats.kstest(far, laws.IntervalLimit(10**100).cdf).pvalue > 0.01


@pytest.mark.parametrize("level", [0.5, 1e-3, 1e-9])
def test_the_tail_is_that_of_the_limit_law(level):
    generator, law = np.random.default_rng(4), laws.IntervalScan(10**30)
    aim = float(law.isf(level))
    values, weights = np.transpose([draw_run_tail(1e30, generator, aim) for _ in range(1000)])
    for value in (aim, aim + 1):
        assert np.mean(weights * (values > value)) == pytest.approx(law.sf(value), rel=0.12)


def test_thinning_weights_each_clump_by_its_chance_of_being_the_highest():
    generator, values, chances = np.random.default_rng(5), [2.0, 5.0, 0.5, 3.0], [0.5, 0.1, 0.9, 0.3]
    drawn, weights = np.transpose([thinned(values, chances, 1.0, generator) for _ in range(4000)])
    for value, chance in ((5, 0.1), (3, 0.9 * 0.3), (2, 0.9 * 0.7 * 0.5), (0.5, 0)):
        assert np.mean(weights * (drawn == value)) == pytest.approx(chance, abs=0.015)
    assert thinned(values, chances, 6.0, generator).weight == 0

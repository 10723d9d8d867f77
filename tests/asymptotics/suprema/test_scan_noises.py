"""The exact scans, the upper bounds and the score surface, for labels and for an unknown sigma."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import asymptotics as asy
from asymptotics.suprema.interval import shifted_run
from oracles.label_scans import (
    every_interval,
    every_interval_at_a_level,
    every_shape,
    log_likelihood,
    unpruned_steps,
)
from oracles.networks import output

LABELS = asy.Bernoulli()
TRUTH = asy.Network([2.0], [1.5], [0.3], -0.2)
SIGNALS = [
    lambda x: 0 * x,
    lambda x: 3 * x,
    lambda x: 0.5 * np.sin(9 * x),
    lambda x: 99 * np.sign(np.sin(7 * x)),
    lambda x: 0 * x + 99,
    lambda x: 0 * x - 99,
]
seeds, signals, decimals = st.integers(0, 10**6), st.sampled_from(SIGNALS), st.sampled_from([1, 3, 12])
levels = st.sampled_from([0.0, 0.7, -2.0, -5.0, 11.0, -30.0, 45.0, -400.0])
quick = settings(max_examples=60, deadline=None, derandomize=True)


def labels(n, seed, truth, signal=SIGNALS[0], decimals=12):
    generator = np.random.default_rng(seed)
    x = generator.uniform(-1, 1, n).round(decimals)
    return x, (generator.random(n) < expit(output(truth, x) + signal(x))) * 1.0


def check(found, expected, x, y, truth):
    assert found.exact
    assert found.value == pytest.approx(expected, rel=1e-9, abs=1e-7)
    attained = log_likelihood(y, output(found.witness, x)) - log_likelihood(y, output(truth, x))
    assert attained == pytest.approx(found.value, abs=1e-6)


@quick
@given(st.sampled_from([1, 2, 13, 65, 400, 2100]), seeds, levels, signals, decimals)
def test_the_interval_against_a_constant(n, seed, level, signal, decimals):
    truth = asy.Network.constant(level)
    x, y = labels(n, seed, truth, signal, decimals)
    check(asy.sup_interval(x, y > 0, truth, LABELS), every_interval_at_a_level(x, y, level), x, y, truth)


@quick
@given(st.integers(1, 30), seeds, st.sampled_from([0.1, 1.5, 8.0, 800.0]), signals, decimals)
def test_the_interval_against_any_truth(n, seed, height, signal, decimals):
    truth = asy.Network([2.0], [height], [0.3], -0.2)
    x, y = labels(n, seed, TRUTH, signal, decimals)
    check(asy.sup_interval(x, y, truth, LABELS), every_interval(x, y, output(truth, x)), x, y, truth)


@pytest.mark.parametrize("signal", SIGNALS)
@pytest.mark.parametrize("level", [0.0, -4.0])
def test_the_two_interval_searches_agree_on_large_samples(signal, level):
    flat, disguised = asy.Network.constant(level), asy.Network([1.0], [1e-300], [0.0], level)
    x, y = labels(50_000, 1, flat, signal)
    check(asy.sup_interval(x, y, disguised, LABELS), asy.sup_interval(x, y, flat, LABELS).value, x, y, flat)


def test_a_search_that_is_cut_short_is_not_called_exact(monkeypatch):
    x, y = labels(500, 1, TRUTH)
    whole = asy.sup_interval(x, y, TRUTH, LABELS)
    monkeypatch.setattr(shifted_run, "MOST_RANGES", 3)
    short = asy.sup_interval(x, y, TRUTH, LABELS)
    assert whole.exact
    assert not short.exact
    assert short.value <= whole.value


@quick
@given(st.sampled_from([1, 3, 40, 400, 1500]), seeds, st.integers(0, 6), levels, signals, decimals)
def test_steps(n, seed, hidden, level, signal, decimals):
    truth = asy.Network.constant(level)
    x, y = labels(n, seed, asy.Network.constant(level / 3), signal, decimals)
    found = asy.sup_steps(x, y, hidden, LABELS, truth=truth)
    check(found, unpruned_steps(x, y, hidden, level), x, y, truth)
    assert found.witness.hidden == hidden


@pytest.mark.parametrize(("model", "pieces"), [("one-unit", 1), ("bell", 2), ("two-units", 3)])
@pytest.mark.parametrize("seed", range(6))
def test_upper_bounds(model, pieces, seed):
    truth = asy.Network.constant(-0.3 * seed)
    x, y = labels(24, seed, truth, SIGNALS[seed], 1 + seed % 2)
    expected = every_shape(x, y, pieces, truth.d)
    assert asy.upper_bound(x, y, model, truth, LABELS) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x, y: asy.sup_steps(x, y, 2, LABELS, truth=TRUTH), "constant truth"),
        (lambda x, y: asy.upper_bound(x, y, "bell", TRUTH, LABELS), "constant truth"),
        (lambda x, y: asy.sup_regular(x, y, 2, LABELS), "needs Gaussian noise"),
    ],
)
def test_what_is_not_solved_for_labels_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(*labels(20, 1, TRUTH))


@pytest.mark.parametrize(
    "value",
    [
        lambda x, y, noise: asy.sup_interval(x, y, noise=noise).value,
        lambda x, y, noise: asy.sup_steps(x, y, 3, noise).value,
        lambda x, y, noise: asy.sup_regular(x, y, 3, noise).value,
        lambda x, y, noise: asy.upper_bound(x, y, "bell", noise=noise),
    ],
)
def test_unknown_sigma_is_profiled(value):
    x, y = np.random.default_rng(1).standard_normal((2, 200))
    expected = -100 * np.log1p(-2 * value(x, y, asy.Gaussian(1.0)) / (y @ y))
    assert value(x, 1e-4 * y, asy.Gaussian(None)) == pytest.approx(expected)


@pytest.mark.parametrize("noise", [LABELS, asy.Gaussian(None)])
def test_the_surface_is_the_score_statistic(noise):
    x, y = labels(200, 1, TRUTH, decimals=2)
    mean = expit(output(TRUTH, x)) if noise.binary else output(TRUTH, x)
    variance = mean * (1 - mean) if noise.binary else np.mean((y - mean) ** 2)
    bell = np.tanh(5 * (x + 0.1)) - np.tanh(5 * (x - 0.3))
    expected = (y - mean) @ bell / np.sqrt(np.sum(variance * bell**2))
    assert asy.bell_surface(x, y, 5, 0.2, 0.1, TRUTH, noise).item() == pytest.approx(expected)

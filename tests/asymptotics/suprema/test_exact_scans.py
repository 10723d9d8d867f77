"""The interval and step suprema against their definitions."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asymptotics as asy
from asymptotics.suprema.interval import CHUNK, LEAF, SHORT, scan
from asymptotics.suprema.sample import prepare
from asymptotics.suprema.steps import best_steps, segment
from oracles.scans import (
    every_interval,
    every_segmentation,
    plain_log_ratio,
    plain_output,
    unpruned_recursion,
)

SIGNALS = {
    "noise": lambda x, e: e,
    "faint trend": lambda x, e: x + e,
    "trend": lambda x, e: 30 * x + e,
    "line": lambda x, e: x,
    "nearly a line": lambda x, e: x + e / 1000,
    "sine": lambda x, e: np.sin(25 * x),
    "noisy sine": lambda x, e: np.sin(25 * x) + e / 10,
    "constant": lambda x, e: np.full_like(x, 0.1),
    "zero": lambda x, e: np.zeros_like(x),
    "plateaus": lambda x, e: 0.7 * (x > 0.3),
    "faint bump": lambda x, e: e + 0.9 * (abs(x - 0.4) < 0.03),
    "outlier": lambda x, e: e + 1e3 * (np.arange(len(x)) == len(x) // 3),
    "alternating": lambda x, e: (-1.0) ** np.arange(len(x)),
    "sawtooth": lambda x, e: np.arange(len(x)) % 100 / 100,
    "rare ones": lambda x, e: 1.0 * (e > 2),
    "signs": lambda x, e: np.sign(e),
    "walk": lambda x, e: np.cumsum(e) / 10,
    "heavy tails": lambda x, e: e**3,
}
TRUTH = asy.Network([3.0], [1.5], [-1.0], 0.2)


def assert_attains(found, expected, x, y, true_output=0.0, sigma=1.0):
    assert found.exact
    assert found.value == pytest.approx(expected, rel=1e-11, abs=1e-11)
    assert plain_log_ratio(found.witness, x, y, true_output, sigma) == pytest.approx(expected, abs=1e-6)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(-3, 3) | st.floats(-9, 9)), min_size=1, max_size=14),
    st.integers(0, 11),
)
def test_small_samples_equal_enumeration(rows, hidden):
    x, y = np.array(rows, dtype=float).T
    assert_attains(asy.sup_interval(x, y), every_interval(x, y), x, y)
    steps = asy.sup_steps(x, y, hidden)
    assert_attains(steps, every_segmentation(x, y, hidden), x, y)
    assert steps.witness.hidden == hidden


@pytest.mark.parametrize("signal", SIGNALS)
@pytest.mark.parametrize("n, tied", [(33, False), (64, False), (129, False), (1100, False), (1500, True)])
def test_pruning_loses_nothing(signal, n, tied):
    generator = np.random.default_rng([n, *signal.encode()])
    x = np.sort(generator.integers(0, 700, n) ** 2 / 700**2 if tied else generator.random(n))
    y = SIGNALS[signal](x, generator.standard_normal(n))
    assert_attains(asy.sup_interval(x, y), every_interval(x, y), x, y)
    for hidden in (1, 2, 3, 7):
        assert_attains(asy.sup_steps(x, y, hidden), unpruned_recursion(x, y, hidden), x, y)


@pytest.mark.parametrize("seed", range(60))
def test_kernels_on_uneven_groups(seed):
    generator = np.random.default_rng(seed)
    count = generator.geometric(generator.choice([1.0, 0.5, 0.05]), generator.integers(40, 400))
    group = np.repeat(np.arange(len(count)), count)
    residual = generator.standard_normal(len(group)) + generator.choice([0, 0.2]) * np.sin(group / 15)
    total, count = np.bincount(group, residual), count.astype(float)
    value, start, stop = scan(total, count)
    assert value == pytest.approx(every_interval(group, residual), rel=1e-11)
    assert value == pytest.approx(total[start:stop].sum() ** 2 / count[start:stop].sum() / 2, rel=1e-11)
    hidden = int(generator.integers(1, 21))
    value, cuts = segment(total, count, hidden)
    assert value == pytest.approx(unpruned_recursion(group, residual, hidden), rel=1e-11)
    runs = np.r_[0, cuts]
    assert value == pytest.approx(sum(np.add.reduceat(total, runs) ** 2 / np.add.reduceat(count, runs)) / 2)


@pytest.mark.parametrize("length", [1, SHORT, SHORT + 1, LEAF, LEAF + 1, 2 * LEAF + 1, 300])
def test_a_planted_run_is_found_across_every_boundary(length):
    n = CHUNK + 333
    for start in [0, 1, n - length, *range(CHUNK - LEAF - 2, CHUNK + 3)]:
        total = np.zeros(n)
        total[start : start + length] = -1.0
        assert scan(total, np.ones(n)) == (length / 2, start, start + length)


def test_stored_exact_values():
    stored = json.loads((Path(__file__).parents[2] / "data" / "networks.json").read_text())
    for sample in stored:
        for hidden in (2, 4):
            found = asy.sup_steps(sample["x"], sample["y"], hidden)
            assert found.value == pytest.approx(sample[f"steps{hidden}"], abs=1e-5)


def test_witness_starts_with_the_truth():
    generator = np.random.default_rng(1)
    x, noise = generator.random(200), asy.Gaussian(0.3)
    true_output = plain_output(TRUTH, x)
    residual = generator.standard_normal(200)
    y = true_output + 0.3 * residual
    for found, expected, added in [
        (asy.sup_interval(x, y, TRUTH, noise), every_interval(x, residual), 2),
        (best_steps(prepare(x, y, TRUTH, noise), 3), unpruned_recursion(x, residual, 3), 3),
    ]:
        assert_attains(found, expected, x, y, true_output, 0.3)
        assert found.witness.hidden == 1 + added
        assert (found.witness.a[0, 0], found.witness.b[0], found.witness.c[0]) == (3.0, 1.5, -1.0)


@pytest.mark.parametrize("signal", SIGNALS)
def test_large_samples_agree_with_their_mirror_image(signal):
    """Reversal moves every block boundary, so a bound that cut off the optimum would show."""
    n = 100_003
    x = np.linspace(0, 1, n)
    y = SIGNALS[signal](x, np.random.default_rng(2).standard_normal(n))
    for search in (asy.sup_interval, lambda x, y: asy.sup_steps(x, y, 4)):
        found = search(x, y)
        assert search(-x, y).value == pytest.approx(found.value, rel=1e-11)
        assert plain_log_ratio(found.witness, x, y) == pytest.approx(found.value, rel=1e-11, abs=1e-6)


def test_a_line_is_cut_into_equal_parts():
    n = 300_000
    _, cuts = segment(np.arange(n) / n, np.ones(n), 4)
    np.testing.assert_allclose(cuts, np.arange(1, 5) * n // 5, atol=1)

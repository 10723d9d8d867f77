"""Importance sampling of whole samples for step functions."""

import numpy as np
import pytest

from asymptotics.laws import ChiSquare, OneStep
from asymptotics.suprema.steps import segment
from asymptotics.suprema.tails.steps import _partition_chances, _sum_partitions, with_steps
from oracles.far_steps import sum_over_partitions


def tail(n, hidden, aim, replicates, generator):
    draws = [with_steps(n, hidden, generator, aim) for _ in range(replicates)]
    terms = np.array([weight * (segment(e, np.ones(n), hidden)[0] > aim) for e, weight in draws])
    return terms.mean(), terms.std() / replicates**0.5


@pytest.mark.parametrize("hidden", [1, 2, 3, 4])
def test_the_recursion_sums_over_every_partition(hidden):
    generator = np.random.default_rng(hidden)
    for n in range(hidden + 1, 10):
        residuals, knee, slope = 2 * generator.standard_normal(n), generator.uniform(1, 5), generator.random()
        factor, rate = _partition_chances(n, hidden, knee)[0], slope / (2 * np.arange(float(n), 0, -1))
        found = _sum_partitions(np.append(0, residuals.cumsum()), factor, rate, hidden)[-1, 1, n]
        assert found == pytest.approx(sum_over_partitions(residuals, hidden, knee, slope), rel=1e-9)


def test_it_matches_plain_simulation():
    generator, n = np.random.default_rng(1), 30
    values = [segment(generator.standard_normal(n), np.ones(n), 3)[0] for _ in range(20000)]
    found, error = tail(n, 3, np.quantile(values, 0.98), 3000, generator)
    assert error < 0.002
    assert found == pytest.approx(0.02, abs=3 * np.hypot(error, 0.001))


@pytest.mark.parametrize(("n", "hidden", "law"), [(100, 1, OneStep(100)), (3, 4, ChiSquare(3))])
def test_it_matches_known_laws_far_out(n, hidden, law):
    found, error = tail(n, hidden, float(law.isf(1e-9)), 2000, np.random.default_rng(2))
    assert error < 1e-10
    assert found == pytest.approx(1e-9, abs=3 * error)

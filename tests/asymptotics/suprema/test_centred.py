"""Hartigan's mixture beyond n = 1e15, and its tails by importance sampling."""

import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import log_ndtr, logsumexp, ndtr

from asymptotics.suprema.compressed_normal import draw_compressed
from asymptotics.suprema.hartigan import maximise
from asymptotics.suprema.hartigan.centred import draw_centred, expected_counts
from asymptotics.suprema.hartigan.tails import tilted_supremum
from oracles import centred as oracle


@pytest.mark.parametrize("n", [1e4, 1e16, 1e40, 1e100])
@pytest.mark.parametrize(("order", "error"), [(1, 1e-6), (2, 1e-5), (3, 1e-4)])
def test_the_nodes_give_the_cumulants_of_the_scores(n, order, error):
    edge, nodes, counts = expected_counts(n)
    for mean in np.linspace(0, edge, 40):
        tilt = order * mean
        upper, lower = log_ndtr([edge - tilt, -edge - tilt])
        exact = math.log(n) + tilt**2 / 2 + upper + math.log1p(-math.exp(lower - upper))
        assert logsumexp(tilt * nodes + np.log(counts)) == pytest.approx(exact, abs=error)


@pytest.mark.parametrize("n", [1e16, 1e100])
def test_the_search_survives_cancellation(n):
    generator = np.random.default_rng(0)
    edge = expected_counts(n)[0]
    # Besides the truth: a shift, a bump half way out, and a few outliers.
    halfway = (4 * math.exp(-(edge**2) / 32) / math.sqrt(n), edge / 4)
    for tilt in [(0, 0), (0, 0), (1, 4 / math.sqrt(n)), halfway, (3 / n, -edge - 1)]:
        sample = draw_centred(n, generator, *tilt)
        found = maximise(sample)
        attained = oracle.log_ratio(sample, found.witness.weight, found.witness.mean)
        assert found.value == pytest.approx(attained, abs=1e-8)
        assert found.value == pytest.approx(oracle.supremum(sample), abs=1e-5)


def test_the_law_is_that_of_plain_counts():
    generator = np.random.default_rng(1)
    counted = [maximise(draw_compressed(10**13, generator)) for _ in range(1500)]
    centred = [maximise(draw_centred(1e13, generator)) for _ in range(1500)]
    for figure in (lambda found: found.value, lambda found: found.witness.mean):
        assert stats.ks_2samp(*(list(map(figure, side)) for side in (counted, centred))).pvalue > 0.001


def test_under_a_bound_the_law_is_the_gaussian_limit():
    generator = np.random.default_rng(2)
    values = [maximise(draw_centred(1e100, generator), 6.0).value for _ in range(1500)]
    assert stats.ks_2samp(values, oracle.limit_suprema(6.0, 10_000, generator)).pvalue > 0.001


def tail(n, level, bound, far, count):
    generator = np.random.default_rng(3)
    draws = (tilted_supremum(n, generator, level, bound, far) for _ in range(count))
    terms = np.array([weight * (found.value > level) for found, weight in draws])
    assert stats.sem(terms) < 0.16 * terms.mean()
    return terms.mean(), stats.sem(terms)


@pytest.mark.parametrize(
    ("n", "bound", "far", "score"),
    [
        (1, None, False, math.sqrt(40)),  # L is z² / 2
        (400, 0.1, False, 20 / 2 + 1),  # the bound holds the shift at 2 standard errors
        (10**100, 4e-50, True, 20 / 4 + 2),
    ],
)
def test_a_far_tail_that_is_known_exactly(n, bound, far, score):
    estimate, error = tail(n, 20.0, bound, far, 1500)
    assert abs(estimate - 2 * ndtr(-score)) < 3.5 * error


@pytest.mark.parametrize("far", [False, True])
def test_a_tail_agrees_with_plain_simulation(far):
    n, generator = 10**5 if far else 50, np.random.default_rng(4)
    above = np.array([maximise(draw_compressed(n, generator)).value > 3 for _ in range(5000)])
    estimate, error = tail(n, 3.0, None, far, 1500)
    assert abs(estimate - above.mean()) < 3.5 * math.hypot(error, stats.sem(above))

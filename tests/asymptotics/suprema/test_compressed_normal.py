"""The compressed sampler: its error by calculation, its fluctuations, and its law against the plain one's."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import ndtr

from asymptotics.suprema.compressed_normal import discrete_normal, draw_compressed
from asymptotics.suprema.hartigan import maximise, sup_hartigan
from oracles import compressed as oracle


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(0, 15), st.integers(0, 2**32))
def test_a_few_points_stand_for_exactly_n_observations(digits, seed):
    n = round(10**digits)
    points, counts = draw_compressed(n, np.random.default_rng(seed))
    assert sum(map(int, counts)) == n and counts.min() >= 1
    assert len(points) < 330 and np.isfinite(points).all()


@pytest.mark.parametrize("n", [0, 10**15 + 1])
def test_a_size_out_of_range_is_refused(n):
    with pytest.raises(ValueError, match="n must be"):
        draw_compressed(n, np.random.default_rng(0))


@pytest.mark.parametrize("n", [10**k for k in range(4, 16)])
def test_the_stated_error_of_the_scores(n):
    """Only the part within the edge is approximated, so errors are relative to that part's own spread."""
    edge, nodes, probabilities = discrete_normal(n)
    means = np.linspace(-edge - 1, edge + 1, 60)
    ratios = np.exp(np.outer(means, nodes) - means[:, None] ** 2 / 2)

    def mass(centre):
        return ndtr(edge - abs(centre)) - ndtr(-edge - abs(centre))

    products = np.exp(np.outer(means, means)) * mass(np.add.outer(means, means))
    covariance = products - np.add.outer(mass(means), mass(means)) + mass(0)
    spread = np.sqrt(np.diag(covariance))
    weighted = (ratios - 1) * probabilities[1:]
    bias = math.sqrt(n) * (weighted.sum(axis=1) - (mass(means) - mass(0))) / spread
    assert np.abs(bias).max() < 1e-6
    assert np.abs((weighted @ (ratios - 1).T - covariance) / np.outer(spread, spread)).max() < 1e-6


def test_sums_fluctuate_as_they_should_at_the_largest_size():
    n, generator = 10**15, np.random.default_rng(0)
    samples = [draw_compressed(n, generator) for _ in range(3000)]
    # The wave has no mean within a panel, so the panels' counts alone would leave it almost still.
    scores = [lambda z: z, lambda z: math.sqrt(2) * np.sin(4 * math.pi * z)] + [
        lambda z, mu=mu: np.expm1(mu * z - mu**2 / 2) / math.sqrt(math.expm1(mu**2)) for mu in (1e-3, -1, 2.5)
    ]
    for score in scores:
        sums = [counts @ score(points) / math.sqrt(n) for points, counts in samples]
        assert stats.kstest(sums, "norm").pvalue > 0.001
    for sign in (-1, 1):
        beyond = [n * ndtr(-(sign * points).max()) for points, _ in samples]
        assert stats.kstest(beyond, "expon").pvalue > 0.001


@pytest.mark.parametrize("n", [10**5, 10**10, 10**15])
def test_the_search_survives_cancellation(n):
    generator = np.random.default_rng(n)
    for _ in range(10):
        sample = draw_compressed(n, generator)
        found = maximise(sample)
        attained = oracle.log_ratio(*sample, found.witness.weight, found.witness.mean)
        assert found.value == pytest.approx(attained, abs=1e-6)
        assert found.value == pytest.approx(oracle.supremum(*sample), abs=1e-5)


def test_the_law_of_the_supremum_is_that_of_the_plain_sampler():
    n, generator = 10_001, np.random.default_rng(1)
    plain = [sup_hartigan(generator.standard_normal(n)) for _ in range(3000)]
    compressed = [maximise(draw_compressed(n, generator)) for _ in range(6000)]
    for figure in (lambda found: found.value, lambda found: found.witness.mean):
        assert stats.ks_2samp(*(list(map(figure, side)) for side in (plain, compressed))).pvalue > 0.001

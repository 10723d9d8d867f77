"""Each growth rule as a test: its size on the nearest false laws, and its power on true ones."""

import numpy as np
import pandas as pd
import pytest

from analysis.claims.growth.rules import at_most_log, diverges, grows_like_log, grows_like_log_log

NEAR = {100: 4000, 10**3: 4000, 10**4: 2000, 10**5: 500, 10**6: 150}
FROM_TEN = {10: 4000} | NEAR
FAR = dict.fromkeys((100, 10**3, 10**6), 8000) | dict.fromkeys((10**9, 10**15), 20_000)
VERY_FAR = dict.fromkeys((1e30, 1e50, 1e70, 1e100), 200)
RUNS = 100


def loglog(log_n):
    return np.log(log_n)


def hartigan(log_n):
    """Follows the simulated means to within 0.005."""
    return 1.047 * log_n**0.21 - 0.678


def bounded_mixture(log_n):
    """The simulated means for |μ| ≤ 4, whose limit is finite."""
    means = {2: 0.765, 3: 0.85, 5: 0.97, 6: 1.013, 8: 1.084, 9: 1.11, 12: 1.175, 15: 1.209}
    return np.interp(log_n / np.log(10), list(means), list(means.values()))


def support(rule, mean, design, spread=1.0):
    n = np.repeat(np.array(list(design), float), list(design.values()))
    generator, level = np.random.default_rng(8), mean(np.log(n)) - spread * np.euler_gamma
    tables = (
        pd.DataFrame({"n": n, "value": generator.gumbel(level, spread), "exact": True}) for _ in range(RUNS)
    )
    return np.mean([rule.decide(table).outcome == "supported" for table in tables])


FALSE = {
    "3: 1 / log n": (diverges, lambda x: 5 - 7 / x, FROM_TEN),
    "3: 1 / √n": (diverges, lambda x: 5 - 9 * np.exp(-x / 2), FROM_TEN),
    "3: levels off at 1e3": (diverges, lambda x: np.minimum(x, 7), FROM_TEN),
    "3: bounded μ": (diverges, bounded_mixture, FAR, 0.8),
    "3: bounded μ, to 1e6": (diverges, bounded_mixture, dict.fromkeys(NEAR, 20_000), 0.8),
    "4: power 0.7": (grows_like_log, lambda x: 3 * x**0.7, NEAR),
    "4: power 0.5": (grows_like_log, lambda x: 20 * x**0.5, NEAR),
    "4: steep log log n": (grows_like_log, lambda x: 10 * loglog(x), NEAR),
    "4: levels off at 1e4": (grows_like_log, lambda x: np.minimum(x, 9.2), NEAR),
    "5: power 1.3": (at_most_log, lambda x: 0.4 * x**1.3, NEAR),
    "5: power 1.5": (at_most_log, lambda x: x**1.5, NEAR),
    "5: log n log log n": (at_most_log, lambda x: x * loglog(x), NEAR),
    "5: log n log log n, far": (at_most_log, lambda x: x * loglog(x), VERY_FAR),
    "5: turns up late": (at_most_log, lambda x: x + np.exp(x / 2) / 300, NEAR),
    "Hartigan: bounded μ": (grows_like_log_log, bounded_mixture, FAR, 0.8),
    "Hartigan: power 0.6": (grows_like_log_log, lambda x: 0.09 * x**0.6, FAR, 0.8),
}
TRUE = {
    "3: one step": (diverges, lambda x: 0.8 + 1.35 * loglog(x), FROM_TEN, 1.15),
    "4: the interval scan": (grows_like_log, lambda x: x + 0.86 * loglog(x) - 1, NEAR, 1.1),
    "4: a small δ": (grows_like_log, lambda x: x / 3, NEAR, 0.5),
    "5: the interval scan": (at_most_log, lambda x: x + 0.86 * loglog(x) - 1, NEAR, 1.1),
    "5: the largest χ²": (at_most_log, lambda x: x - loglog(x) / 2, NEAR),
    "5: log n, far": (at_most_log, lambda x: x + loglog(x) / 2, VERY_FAR),
    "Hartigan: as measured": (grows_like_log_log, hartigan, FAR, 0.8),
    "Hartigan: the limit": (grows_like_log_log, lambda x: loglog(x) / 2, FAR),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_neighbour_is_supported_in_at_most_5_percent_of_runs(name):
    assert support(*FALSE[name]) <= 0.05


@pytest.mark.parametrize("name", TRUE)
def test_a_true_law_is_supported_in_at_least_90_percent_of_runs(name):
    assert support(*TRUE[name]) >= 0.9

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES
from asymptotics.mixtures.online import Schedule, online_em, online_moments, online_path
from asymptotics.mixtures.problem import Problem
from oracles.online_em import stepwise_em


def three_groups(seed=0):
    centres = np.repeat([[0, 0, 0, 0], [6, 0, 3, 0], [0, 7, 0, 4]], 80, axis=0)
    return centres + np.random.default_rng(seed).standard_normal(centres.shape)


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([8, 12, 20]), st.floats(0.55, 1))
def test_updates_match_stepwise_em_on_raw_sums(seed, batch, decay):
    problem = Problem(three_groups(seed))
    start = problem.from_random_start(2, np.random.default_rng(seed))
    ours = online_moments(problem, start, np.random.default_rng(1), Schedule(2, batch, decay))
    orders = np.random.default_rng(1)
    batches = np.concatenate([problem.rows[orders.permutation(240)] for _ in range(2)]).reshape(-1, batch, 4)
    first = batch / (5 * 2 * 5)  # five times the rows that two components in 4-D need
    rates = first * (1 + first * np.arange(len(batches))) ** -decay
    expected = stepwise_em(start[:, 0, 0] / 240, start[:, 1:, 0], start[:, 1:, 1:], batches, rates)
    for found, wanted in zip((ours[:, 0, 0] / 240, ours[:, 1:, 0], ours[:, 1:, 1:]), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-7)


@pytest.mark.parametrize("family", COVARIANCE_TYPES)
def test_online_updates_alone_come_close_to_the_maximum(family):
    problem = Problem(three_groups(), family, 1)
    # Blurred groups: from a random start, the passes can end on a plateau.
    groups = next(islice(problem.path(), 2, None)).evaluate(problem.rows * problem.scale + problem.centre)[1]
    start = problem.moments(0.4 * groups.T + 0.2)
    kept = start.copy()
    rough = problem.evaluated(online_moments(problem, start, np.random.default_rng(3)))
    fit = online_em(problem, start, np.random.default_rng(3))
    assert problem.evaluated(start).likelihood + 100 < fit.likelihood - 5 < rough.likelihood <= fit.likelihood
    assert fit.converged
    np.testing.assert_array_equal(start, kept)


@pytest.mark.parametrize("family", COVARIANCE_TYPES)
def test_path_finds_the_groups_and_never_falls(family):
    x = three_groups()
    path = list(islice(online_path(Problem(x, family, 1), np.random.default_rng(4)), 5))
    assert [len(one.weights) for one in path] == [1, 2, 3, 4, 5]
    assert np.all(np.diff([one.log_likelihood for one in path]) >= 0)
    np.testing.assert_allclose(path[2].weights, 1 / 3, atol=0.01)
    assert path[4].evaluate(x)[0].sum() == pytest.approx(path[4].log_likelihood)


@pytest.mark.parametrize("bad", [{"passes": 0}, {"batch": 0}, {"decay": 0.5}, {"decay": np.nan}])
def test_a_bad_schedule_is_named(bad):
    problem, generator = Problem(three_groups()), np.random.default_rng(0)
    with pytest.raises(ValueError, match=next(iter(bad))):
        online_em(problem, problem.from_random_start(2, generator), generator, Schedule(**bad))

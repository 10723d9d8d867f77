"""The statistics and draws of the bootstrap test for mixtures."""

import numpy as np
import pytest
from scipy import stats

from asymptotics.selection.mixtures import MixtureLadder


def mixture_likelihood(mixture, x):
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    return np.log(sum(weight * stats.multivariate_normal(*shape).pdf(x) for weight, *shape in parts)).sum()


@pytest.mark.parametrize("covariance_type", ["full", "tied", "diag", "spherical"])
def test_a_mixture_statistic_is_twice_the_likelihood_gap(covariance_type):
    generator = np.random.default_rng(1)
    x = generator.normal(size=(120, 2)) * [1, 3] + 4 * generator.integers(2, size=(120, 1))
    ladder = MixtureLadder(x, covariance_type)
    for size in (1, 2, 3):
        null = ladder.null(size)
        smaller, larger = (mixture_likelihood(ladder.fitted(k).model, x) for k in (size, size + 1))
        assert null.observed.ratio == pytest.approx(2 * (larger - smaller), abs=1e-6)
        assert min(*null.observed, *(null.draw(generator).ratio for _ in range(5))) >= 0
        # A draw is searched as data would be.
        as_data = MixtureLadder(null.sample(np.random.default_rng(2)), covariance_type).null(size)
        assert null.draw(np.random.default_rng(2)) == pytest.approx(as_data.observed, abs=1e-6)


def test_mixture_draws_lie_on_the_grid_of_each_column():
    generator, steps, origin = np.random.default_rng(4), np.array([0.25, 2.0]), np.array([0.1, 1001.0])
    x = np.rint(generator.normal(size=(200, 2)) * 3) * steps + origin
    places = (MixtureLadder(x).null(2).sample(generator) - origin) / steps
    np.testing.assert_allclose(places, np.rint(places), atol=1e-6)
    assert (np.diff(np.sort(np.rint(places), axis=0), axis=0) == 1).any(axis=0).all()  # and on no coarser one


def test_mixture_cautions_count_components_from_one():
    x = np.concatenate([np.full(30, -20.0), np.random.default_rng(0).standard_normal(100)])
    ladder = MixtureLadder(x)
    (held,) = np.flatnonzero(ladder.fitted(2).model.at_floor)
    assert f"Component {held + 1} is held" in ladder.cautions(2)[0]

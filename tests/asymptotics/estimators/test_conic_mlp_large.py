"""On many rows, the automatic strength is chosen among networks that were grown on a subsample."""

import numpy as np
import pytest

import asymptotics as asy
from asymptotics.networks.training.descent import misfit_of
from asymptotics.networks.training.starts import TrainingSample, random_start

TRUTH = asy.Network([6.0, 6.0], [1.0, -1.0], [2.0, -2.0])


def sorted_sample(n):
    x = np.linspace(-1, 1, n)
    return x[:, None], TRUTH(x) + 0.3 * np.random.default_rng(0).standard_normal(n)


def test_the_subsample_stands_for_the_whole_even_if_the_rows_are_sorted():
    x, y = sorted_sample(4000)
    whole = TrainingSample.of(x, y[:, None], False)
    part, shape = whole.stand_in(2), whole.shape(2)
    theta = random_start(shape, np.random.default_rng(1))
    assert len(part.x) == 1000
    assert misfit_of(part.data, theta, shape) == pytest.approx(misfit_of(whole.data, theta, shape), rel=0.1)


def test_the_fit_is_as_accurate_as_all_the_rows_allow():
    x, y = sorted_sample(6000)
    model = asy.ConicMLPRegressor(2, random_state=0).fit(x, y)
    # Seven weights fitted to n rows leave about 7 sigma^2 / n. The subsample alone leaves six times that.
    assert np.mean((model.predict(x) - TRUTH(x)) ** 2) < 3 * 7 * 0.3**2 / len(x)

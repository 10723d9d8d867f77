import numpy as np
import pytest

from asymptotics.networks.training.linear import ALPHAS, logistic_path, ridge_path
from asymptotics.networks.training.softmax import probabilities
from tests.oracles import linear_fits as oracle

STEP, ROWS = 7, range(12)


def sample(outputs):
    generator = np.random.default_rng(0)
    x = generator.standard_normal((80, 4))
    return x - x.mean(axis=0), x[:, :outputs] + generator.gumbel(size=(80, outputs))


def test_ridge_and_its_left_out_rows_are_exact():
    x, y = sample(2)
    weights, left_out = list(ridge_path(x, y))[STEP]
    np.testing.assert_allclose(x @ weights[:, 1:].T + weights[:, 0], oracle.outputs(x, y, ALPHAS[STEP], x))
    np.testing.assert_allclose(left_out[ROWS], oracle.left_out(x, y, ALPHAS[STEP], ROWS))


@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_regression_and_one_step_towards_each_left_out_row(classes):
    x, utilities = sample(classes)
    labels, columns = utilities.argmax(axis=1), slice(int(classes == 2), None)
    weights, left_out = list(logistic_path(x, np.eye(classes)[labels, columns]))[STEP]
    fitted = probabilities(x @ weights[:, 1:].T + weights[:, 0])
    np.testing.assert_allclose(fitted, oracle.outputs(x, labels, ALPHAS[STEP], x)[:, columns], atol=1e-3)
    exact = oracle.left_out(x, labels, ALPHAS[STEP], ROWS)[:, columns]
    assert np.abs(probabilities(left_out[ROWS]) - exact).max() < np.abs(fitted[ROWS] - exact).max() / 10

import numpy as np
from scipy.optimize._numdiff import approx_derivative
from scipy.special import log_softmax

from asymptotics.networks.training.descent import linearise, misfit_of, tiled_data
from asymptotics.networks.training.unknowns import Shape

SHAPE, EDGE = Shape(inputs=3, hidden=2, outputs=4), 8


def test_the_misfit_and_its_derivatives_match_finite_differences():
    generator = np.random.default_rng(0)
    x, y = generator.standard_normal((300, 3)), np.eye(4)[generator.integers(4, size=300)]
    size, theta = generator.uniform(0.5, 2, 300), generator.standard_normal(SHAPE.unknowns)
    data = tiled_data(x, y, size, True)

    def logs(theta):
        units, heights = theta[:EDGE].reshape(2, 4), theta[EDGE:].reshape(4, 3)
        return log_softmax(
            np.tanh(x @ units[:, 1:].T + units[:, 0]) @ heights[:, 1:].T + heights[:, 0], axis=1
        )

    for weights in (theta, 1000 * theta):  # the second would overflow a plain softmax
        np.testing.assert_allclose(misfit_of(data, weights, SHAPE), -size @ (y * logs(weights)).sum(axis=1))
    scores = approx_derivative(lambda weights: logs(weights).ravel(), theta).reshape(300, 4, -1)
    gradient = -np.einsum("i,ik,iku", size, y, scores)
    information = np.tril(np.einsum("i,ik,iku,ikv", size, np.exp(logs(theta)), scores, scores))
    for whole, first in ((True, 0), (False, EDGE)):
        found = linearise(data, theta, SHAPE, whole, 1)
        np.testing.assert_allclose(found[0][first:], gradient[first:], atol=1e-5)
        np.testing.assert_allclose(found[1][first:, first:], information[first:, first:], atol=1e-5)
    strided = linearise(data, theta, SHAPE, True, 2)
    np.testing.assert_allclose(strided[0], gradient, atol=1e-5)
    np.testing.assert_allclose(np.trace(strided[1]), np.trace(information), rtol=0.2)

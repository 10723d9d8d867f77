import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.optimize._numdiff import approx_derivative

from asymptotics.networks.training.descent import Descent, linearise, tiled_data, train
from asymptotics.networks.training.penalties import Penalty, flip_signs, penalise
from asymptotics.networks.training.unknowns import Shape

SHAPES = [Shape(1, 4, 1), Shape(3, 2, 3)]


def unpack(theta, shape):
    edge = shape.hidden * (1 + shape.inputs)
    units, heights = theta[:edge].reshape(shape.hidden, -1), theta[edge:].reshape(shape.outputs, -1)
    return units[:, 1:], heights[:, 1:], units[:, 0], heights[:, 0]


def outputs(theta, shape, x):
    a, b, c, d = unpack(theta, shape)
    return np.tanh(x @ a.T + c) @ b.T + d


def penalty_of(theta, shape, penalty):
    a, b, c, d = unpack(theta, shape)
    conic = np.sum((d**2 - penalty.kappa * b.sum(axis=1) ** 2) / np.sum(b**2, axis=1))
    conic += np.sum((a - shape.inputs**-0.5) ** 2) + c @ c
    decay = penalty.slope_decay * np.sum(a**2) + penalty.height_decay * np.sum(b**2)
    return (penalty.conic * conic + decay + penalty.bias_decay * (c @ c + d @ d)) / 2


def problem(shape, n=300, binary=False):
    generator = np.random.default_rng(0)
    size = shape.hidden * (1 + shape.inputs) + shape.outputs * (1 + shape.hidden)
    x, (truth, start) = generator.standard_normal((n, shape.inputs)), generator.standard_normal((2, size))
    y = outputs(truth, shape, x) + generator.logistic(0, 0.5, (n, shape.outputs))
    y = (y > 0) * 1.0 if binary else y
    return x, y, tiled_data(x, y, np.ones(n), binary), start


@pytest.mark.parametrize("shape", SHAPES)
def test_the_penalty_its_gradient_and_its_curvature(shape):
    theta, penalty = problem(shape)[3], Penalty(2.0, 1 / shape.hidden, 0.1, 0.2, 0.3)
    gradient, curvature = np.zeros(len(theta)), np.zeros((len(theta), len(theta)))
    assert penalise(theta, shape, penalty, gradient, curvature) == pytest.approx(
        penalty_of(theta, shape, penalty)
    )
    np.testing.assert_allclose(
        gradient, approx_derivative(penalty_of, theta, args=(shape, penalty)), atol=1e-6
    )

    def residuals(theta):
        a, b, c, d = unpack(theta, shape)
        length = np.linalg.norm(b, axis=1, keepdims=True)
        conic = np.r_[a.ravel(), c, ((b - b.mean(axis=1, keepdims=True)) / length).ravel(), d / length[:, 0]]
        return np.r_[2**0.5 * conic, 0.1**0.5 * a.ravel(), 0.2**0.5 * b.ravel(), 0.3**0.5 * np.r_[c, d]]

    jacobian = approx_derivative(residuals, theta)
    np.testing.assert_allclose(curvature, np.tril(jacobian.T @ jacobian), atol=1e-6)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_normal_equations_match_finite_differences(shape):
    x, y, data, theta = problem(shape)
    jacobian = approx_derivative(lambda w: outputs(w, shape, x).ravel(), theta)
    gradient, curvature = linearise(data, theta, shape, True, 1)
    np.testing.assert_allclose(gradient, jacobian.T @ (outputs(theta, shape, x) - y).ravel(), atol=1e-5)
    np.testing.assert_allclose(curvature, np.tril(jacobian.T @ jacobian), atol=1e-5)


@pytest.mark.parametrize(("shape", "binary"), [(SHAPES[0], False), (SHAPES[0], True), (SHAPES[1], False)])
def test_training_ends_where_bfgs_can_gain_nothing(shape, binary):
    x, y, data, start = problem(shape, binary=binary)
    penalty = Penalty(0.5, 1 / shape.hidden, 0.0, 0.01, 0.0)

    def objective(theta):
        fitted = outputs(theta, shape, x)
        misfit = np.logaddexp(0, fitted) - y * fitted if binary else (y - fitted) ** 2 / 2
        return misfit.sum() + penalty_of(theta, shape, penalty)

    trained = train(data, start, shape, penalty, Descent(2000, 1e-10, True))
    assert trained.converged and trained.objective == pytest.approx(objective(trained.theta))
    assert trained.objective <= minimize(objective, trained.theta).fun + 1e-5


def test_a_flip_keeps_the_function_and_lowers_the_penalty():
    shape, penalty, x = Shape(1, 4, 1), Penalty(1.0, 0.25), np.linspace(-2, 2, 9)[:, None]
    theta = np.array([0, -1.0, 0, 1, 0, 1, 0, 1, 0, -1, 1, 1, 1])
    before = outputs(theta, shape, x)
    assert flip_signs(theta, shape, penalty) == pytest.approx(1.875 + 0.5)
    np.testing.assert_allclose(outputs(theta, shape, x), before)

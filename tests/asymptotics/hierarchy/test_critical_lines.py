from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asymptotics as asy
from asymptotics.hierarchy.model import Component, Objective, Parameters
from asymptotics.hierarchy.networks import SquaredLoss
from asymptotics.hierarchy.spectrum import refine
from oracles.hierarchy import flat, gradient, hessian, network_loss

X = np.linspace(-3, 3, 60)
UNIT = asy.Network([1.0], [1.0], [0.0])


def targets(first, second):
    """y for which tanh x is critical, with R = diag(first, second)."""
    t = np.tanh(X)
    d, d2 = 1 - t**2, -4 * t * (1 - t**2)
    rows = np.array([t, X * d, d, np.ones(60), d2 * X**2, d2 * X, d2])
    return t - np.linalg.pinv(rows) @ [0, 0, 0, 0, first, 0, second]


@pytest.mark.parametrize("weight", [1.0, -1.0])
@pytest.mark.parametrize("diagonal", [(0.1, 0.1), (-0.1, -0.1), (0.1, -0.1)])
def test_minima_and_saddles_share_a_line(diagonal, weight):
    y = weight * targets(*diagonal)
    line = asy.critical_line(asy.Network([1.0], [weight], [0.0]), X, y)
    np.testing.assert_allclose(line.R, weight * np.diag(diagonal), atol=1e-10)
    for rho in (-0.5, 0.3, 0.5, 1.5):
        p = flat(line.at(rho))
        assert np.abs(gradient(lambda p: network_loss(p, X, y), p)).max() < 1e-7
        lowest = np.linalg.eigvalsh(hessian(lambda p: network_loss(p, X, y), p)[1:, 1:])[0]
        assert abs(lowest) > 1e-3
        assert line.kind(rho) == ("minimum" if lowest > 0 else "saddle")
        assert (lowest > 0) == (min(rho * (1 - rho) * np.array(diagonal)) > 0)
    assert line.kind(0) == line.kind(1) == "saddle"


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e6, 1e-6), (1e-6, 1e6)])
def test_the_kind_is_free_of_units(x_unit, y_unit):
    line = asy.critical_line(asy.Network([1 / x_unit], [y_unit], [0]), X * x_unit, targets(0.1, 0.1) * y_unit)
    assert [line.kind(rho) for rho in (0.5, 2)] == ["minimum", "saddle"]


def test_no_false_minimum():
    y = targets(0.1, 0.1)
    off = asy.critical_line(asy.Network([1.0001], [1.0], [0.0]), X, y)
    assert not off.critical and off.kind(0.5) == "undecided" and "not critical" in off.reason(0.5)
    assert asy.critical_line(asy.Network([1.01], [1.0], [0.0]), X, y, refine=True).kind(0.5) == "minimum"
    # R is definite, but so negative that the small model is a saddle.
    steep = targets(-100, -100)
    assert np.linalg.eigvalsh(hessian(lambda p: network_loss(p, X, steep), flat(UNIT)))[0] < -1
    assert asy.critical_line(UNIT, X, steep).kind(1.5) == "saddle"
    for singular in (targets(0.1, 0), np.tanh(X), np.tanh(X) * (1 + 2e-16)):
        line = asy.critical_line(UNIT, X, singular)
        assert line.critical and line.kind(0.5) == "undecided"
    idle = asy.Network([1.0, 0.0], [1.0, 0.0], [0.0, 0.0])
    assert {asy.critical_line(idle, X, y, unit).kind(0.5) for unit in (0, 1)} <= {"undecided", "saddle"}
    twice = asy.critical_line(asy.critical_line(UNIT, X, y).at(0.5), X, y)
    assert twice.critical and twice.kind(0.5) == "undecided"


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.floats(-2, 2), st.sampled_from(["squared", "cross-entropy"]))
def test_derivatives_and_both_properties_at_any_point(seed, rho, loss):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(20, 2)), rng.integers(0, 2, 20)
    net = asy.Network(rng.normal(size=(2, 2)), *rng.normal(size=(2, 2)), 0.3)
    line = asy.critical_line(net, x, y, 1, loss=loss)
    objective, theta = line.objective, line.parameters(rho)

    def f(p):
        return network_loss(p, x, y, loss)

    np.testing.assert_allclose(objective.gradient(line.theta), gradient(f, flat(net)), atol=1e-6)
    np.testing.assert_allclose(objective.hessian(line.theta), hessian(f, flat(net)), atol=1e-4, rtol=1e-5)
    assert f(flat(line.at(rho))) == pytest.approx(line.loss) == objective(theta.merged(1, 2))
    assert np.abs(objective.dependence(theta, 1, 2)).max() < 1e-11
    assert np.abs(objective.dependence(line.theta, 0, 1)).max() > 1e-6
    assert line.kind(rho) == "undecided"


def test_embedding_twice_gives_a_critical_plane():
    y = targets(0.1, -0.1)
    net = asy.critical_line(UNIT, X, y).plane([0.7, -0.4, 0.7])
    assert net.hidden == 3 and np.abs(gradient(lambda p: network_loss(p, X, y), flat(net))).max() < 1e-7


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_counts_by_enumeration(size):
    lines = {order for j in range(size - 1) for order in permutations([*range(size - 1), j])}
    others = [[j for j in order if order.count(j) == 1] for order in lines]
    assert asy.count_lines(size, "all") == len(lines)
    assert asy.count_lines(size) == sum(rest == sorted(rest) for rest in others)
    assert asy.count_lines(size, "none") == len({tuple(sorted(order)) for order in lines})


class Decay(Component):
    def values(self, x, beta):
        return np.exp(-beta[0] * x)

    def gradients(self, x, beta):
        return (-x * self.values(x, beta))[:, None]

    def curvature(self, x, beta, weights):
        return np.array([[weights @ (x**2 * self.values(x, beta))]])


def test_a_users_own_component():
    x = np.linspace(0, 3, 30)
    y = np.exp(-x) + np.exp(-4 * x)
    objective = Objective(Decay(), SquaredLoss(y), x)
    line = asy.CriticalLine(objective, refine(objective, Parameters([2.0], [[2.0]])))
    for rho, kind in ((0.5, "saddle"), (2.0, "minimum")):
        theta = line.at(rho)
        p = np.r_[theta.alpha, theta.beta[:, 0]]
        curvature = hessian(lambda p: np.sum((y - np.exp(-np.outer(x, p[2:])) @ p[:2]) ** 2), p)[1:, 1:]
        assert line.kind(rho) == kind and (np.linalg.eigvalsh(curvature)[0] > 0) == (kind == "minimum")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: asy.critical_line(UNIT, X, X, unit=1), "unit must be below 1"),
        (lambda: asy.critical_line(UNIT, X, X[1:]), "x must have shape"),
        (lambda: asy.critical_line(UNIT, X, X * np.nan), "NaN"),
        (lambda: asy.critical_line(UNIT, X, X, loss="hinge"), "loss must be"),
        (lambda: asy.critical_line(UNIT, X, X, loss="cross-entropy"), "from 0 to 1"),
        (lambda: asy.critical_line(asy.Network.constant(), X, X), "no hidden unit"),
        (lambda: asy.critical_line(UNIT, X, X).kind(np.inf), "rho contains"),
        (lambda: asy.critical_line(UNIT, X, X).plane([0.5, 0.6]), "add up to 1"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()

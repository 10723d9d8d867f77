"""Eqs. 24 and 26, and the search under the penalty."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

import asymptotics as asy
from oracles.penalised import penalised_supremum

TRUTHS = [asy.Network.constant(), asy.Network([2.0], [1.0], [0.0])]


def sample(seed, true_units, n=60):
    generator = np.random.default_rng(seed)
    x = generator.uniform(-1, 1, n)
    return x, TRUTHS[true_units](x) + generator.standard_normal(n)


def networks(theta, hidden, inputs, outputs):
    a, b, c, d = np.split(theta, np.cumsum([hidden * inputs, hidden * outputs, hidden]))
    return [asy.Network(a.reshape(hidden, -1), b.reshape(outputs, -1)[k], c, d[k]) for k in range(outputs)]


def test_both_lines_of_equation_26_at_any_scale():
    for scale in (1.0, 1e-200, 1e200):
        net = asy.Network([2, 0], [3 * scale, 4 * scale], [1, -2], 5 * scale)
        assert asy.conic_penalty(net) == pytest.approx((-49 / 50 + 2 + 5 + 1) / 2)
        assert asy.conic_penalty(net, kappa=1) == pytest.approx((-49 / 25 + 2 + 5 + 1) / 2)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(1, 4), st.integers(1, 3), st.integers(1, 3))
def test_the_extension_and_its_gradient(hidden, inputs, outputs):
    theta = np.random.default_rng(0).uniform(0.5, 2, hidden * (inputs + outputs + 1) + outputs)
    nets = networks(theta, hidden, inputs, outputs)
    plain = ((nets[0].a - inputs**-0.5) ** 2).sum() + nets[0].c @ nets[0].c
    plain += sum((net.d**2 - net.b.sum() ** 2 / hidden) / (net.b @ net.b) for net in nets)
    assert asy.conic_penalty(nets) == pytest.approx(plain / 2)
    slope = approx_fprime(theta, lambda t: asy.conic_penalty(networks(t, hidden, inputs, outputs)))
    assert asy.conic_penalty_gradient(nets) == pytest.approx(slope, abs=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_quadratic_penalty_for_either_sign_of_beta(sign):
    cone = asy.ConicCoordinates(TRUTHS[1], 3)
    penalty = asy.QuadraticPenalty(cone)
    net = cone.to_network(penalty.centre + cone.join([1, 0, 2], [1, 0, 0], [0, 1, 0], 1), sign * 0.7)
    assert penalty(net) == pytest.approx(4)
    slope = approx_fprime(cone.weights(net), lambda t: penalty(networks(t, 3, 1, 1)[0]))
    assert penalty.gradient(net) == pytest.approx(slope, abs=1e-5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: asy.conic_penalty(TRUTHS[0]), "undefined"),
        (lambda: asy.conic_penalty(asy.Network([1], [0], [0])), "undefined"),
        (lambda: asy.conic_penalty(asy.Network([1e200], [1], [0])), "overflows"),
        (lambda: asy.conic_penalty(TRUTHS[1], -1), "kappa"),
        (lambda: asy.conic_penalty([TRUTHS[1], asy.Network([1], [1], [0])]), "share"),
        (lambda: asy.sup_penalised(*sample(0, 0), 1, centre=[1, 1, 0.6, 0.8, 0, 0, 0]), "A₀"),
        (lambda: asy.sup_penalised(*sample(0, 0), -1), "strength"),
        (lambda: asy.sup_penalised(*sample(0, 0), 1, hidden=5), "at most 4"),
        (lambda: asy.sup_penalised(*sample(0, 0), 1, noise=asy.Bernoulli()), "Gaussian"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("true_units", "hidden"), [(0, 1), (0, 2), (1, 2), (1, 3), (0, 4)])
def test_the_ends_of_the_range_of_lambda(true_units, hidden):
    (x, y), truth = sample(hidden, true_units, 200), TRUTHS[true_units]
    free = asy.sup_network(x, y, hidden, truth).value
    assert asy.sup_penalised(x, y, 0, hidden, truth).value == pytest.approx(free, abs=1e-2)
    ray = sum(np.tanh((3 + 2 * j) * x) for j in range(hidden - true_units))
    regular = (ray @ (y - truth(x))) ** 2 / (2 * ray @ ray)
    assert asy.sup_penalised(x, y, 1e9, hidden, truth).value == pytest.approx(regular, abs=1e-6)


@pytest.mark.parametrize("true_units", [0, 1])
@pytest.mark.parametrize("strength", [1, 7])
def test_no_worse_than_differential_evolution(true_units, strength):
    x, y = sample(strength, true_units)
    found = asy.sup_penalised(x, y, strength, 2, TRUTHS[true_units])
    assert found.value >= penalised_supremum(x, y, strength, true_units, 4 / strength**0.5) - 1e-4


@pytest.mark.parametrize("true_units", [0, 1])
def test_the_witness_attains_the_value_on_a_binned_sample(true_units):
    (x, y), truth, noise = sample(3, true_units, 5000), TRUTHS[true_units], asy.Gaussian(0.9)
    found = asy.sup_penalised(x, y, 2, 2, truth, noise)
    penalty = asy.QuadraticPenalty(asy.ConicCoordinates(truth, 2))(found.witness)
    assert penalty > 0
    assert found.value == pytest.approx(noise.log_ratio(y, found.witness(x), truth(x)) - 2 * penalty)


def test_negating_y_negates_beta():
    x, y = sample(4, 0)
    up, down = (asy.sup_penalised(x, sign * y, 5) for sign in (1, -1))
    assert up.value == pytest.approx(down.value, abs=1e-5)
    assert up.witness.b == pytest.approx(-down.witness.b, abs=1e-2)

"""The search over ReLU networks, against fits that try every case."""

import numpy as np
import pytest

import asymptotics as asy
from asymptotics.conic.true_parameters import reduced
from asymptotics.suprema.network.one_input import knots
from oracles.networks import label_log_ratio
from oracles.relu import best_hat, best_with_free_knots, best_with_knots_at_data, relu_output


def noise(n, seed, inputs=None):
    generator = np.random.default_rng([n, seed])
    x = np.sort(generator.uniform(-1, 1, n)) if inputs is None else generator.uniform(-1, 1, (n, inputs))
    return x, generator.standard_normal(n)


def search(x, y, hidden, **options):
    return asy.sup_network(x, y, hidden, unit="relu", **options)


def attained(found, x, y):
    return (y @ y - np.sum((y - relu_output(found.witness, x)) ** 2)) / 2


@pytest.mark.parametrize(("n", "hidden"), [(60, 1), (20, 2), (9, 3), (7, 4)])
@pytest.mark.parametrize("shape", [lambda x: x, lambda x: np.round(x, 1), lambda x: 1e3 + np.tan(1.5 * x)])
def test_it_is_never_below_the_best_knots_at_the_data(n, hidden, shape):
    for seed in range(3):
        x, y = noise(n, seed)
        found = search(shape(x), y, hidden)
        assert found.value >= best_with_knots_at_data(shape(x), y, hidden) - 1e-6
        assert found.value == pytest.approx(attained(found, shape(x), y), abs=1e-6)
        assert (found.witness.hidden, found.exact) == (hidden, False)


def test_one_unit_reaches_the_supremum_and_two_come_close():
    for seed in range(4):
        assert search(*noise(30, seed), 1).value == pytest.approx(best_with_free_knots(*noise(30, seed), 1))
    shortfalls = [best_with_free_knots(*noise(10, s), 2) - search(*noise(10, s), 2).value for s in range(6)]
    assert min(shortfalls) > -1e-6 and np.mean(shortfalls) < 0.05


def test_without_trying_all_knots_it_loses_little(monkeypatch):
    samples = [noise(120, seed) for seed in range(12)]
    with_all = np.array([search(*sample, 3).value for sample in samples])
    monkeypatch.setattr(knots, "MOST_KNOTS", 0)
    assert np.mean(with_all - [search(*sample, 3).value for sample in samples]) < 0.15


def test_it_is_never_below_steps_hats_or_fewer_units():
    x, y = noise(400, 1)
    values = [search(x, y, hidden).value for hidden in range(7)]
    assert values == sorted(values)
    assert values[3] >= best_hat(x, y, 6) - 1e-6
    for jumps in (1, 2, 3):
        assert values[2 * jumps] >= asy.sup_steps(x, y, jumps).value - 1e-6


def test_a_hat_isolates_one_point_of_a_large_sample():
    x, y = noise(300_000, 0)
    y[1234] = 9.0
    found = search(x, y, 3)
    assert 81 / 2 <= found.value == pytest.approx(attained(found, x, y), abs=1e-4)


@pytest.mark.parametrize("inputs", [None, 3])
def test_a_planted_network_is_recovered(inputs):
    x, errors = noise(600, 2, inputs)
    slopes = [1.0, -2.0] if inputs is None else [[1.0, 0.5, 0.0], [-0.5, 1.0, 2.0]]
    planted = asy.ReLUNetwork(slopes, [30.0, -20.0], [-0.3, -0.4], 1.0)
    y = planted(x) + errors
    assert search(x, y, 2).value >= (y @ y - errors @ errors) / 2
    around = search(x, y, 2, truth=planted)
    assert 0 < around.value < 15


def test_several_inputs_isolate_a_vertex_and_a_slab():
    x, y = noise(300, 3, 2)
    corner = np.argmax(x.sum(axis=1))
    y[corner] = 8.0
    assert search(x, y, 1).value >= 32
    y[corner], y[[5, 17]] = 0.0, 8.0
    assert search(x, y, 3).value >= 64 - 0.01


@pytest.mark.parametrize("inputs", [None, 2])
def test_labels(inputs):
    x, errors = noise(150, 4, inputs)
    y = (errors > 0).astype(float)
    found = search(x, y, 4, noise=asy.Bernoulli())
    assert found.value == pytest.approx(label_log_ratio(relu_output(found.witness, x), 0.0, y), abs=1e-5)
    first = x if inputs is None else x[:, 0]
    assert found.value >= asy.sup_steps(first, y, 2 if inputs is None else 1, asy.Bernoulli()).value - 1e-4


@pytest.mark.parametrize("x", [[0.5], [0.0, 1.0], [2.0, 2.0, 2.0], [0.0, 1e-9, 1.0, 5.0]])
def test_tiny_samples_are_interpolated(x):
    y = np.array([1.0, -2.0, 0.5, 3.0])[: len(x)]
    best = len(y) * y.mean() ** 2 / 2 if len(set(x)) == 1 else y @ y / 2
    assert search(x, y, 6).value == pytest.approx(best, abs=1e-5)


def test_a_bound_or_a_tanh_truth_is_refused():
    with pytest.raises(ValueError, match="only to tanh"):
        search(*noise(20, 0), 1, bound=2.0)
    with pytest.raises(TypeError, match="ReLUNetwork"):
        search(*noise(20, 0), 1, truth=asy.Network([1.0], [1.0], [0.0]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x, y, net: asy.sup_network(x, y, 2, net), "needs unit='relu'"),
        (lambda x, y, net: asy.sup_bell(x, y, net), "not ReLUNetwork"),
        (lambda x, y, net: asy.sup_steps(x, y, truth=net), "not ReLUNetwork"),
        (lambda x, y, net: asy.sup_penalised(x, y, 1.0, truth=net), "not ReLUNetwork"),
        (lambda x, y, net: asy.upper_bound(x, y, "bell", net), "not ReLUNetwork"),
        (lambda x, y, net: asy.critical_line(net, x, y), "tanh units"),
        (lambda x, y, net: asy.ConicCoordinates(net, 2), "tanh units"),
        (lambda x, y, net: asy.conic_penalty(net), "tanh units"),
        (lambda x, y, net: reduced(net), "tanh units"),
    ],
)
def test_what_needs_tanh_units_refuses_a_relu_network(call, message):
    with pytest.raises(TypeError, match=message):
        call(*noise(20, 0), asy.ReLUNetwork([1.0], [1.0], [0.0]))

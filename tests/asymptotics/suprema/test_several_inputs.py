import itertools

import numpy as np
import pytest
from scipy.spatial import ConvexHull

import asymptotics as asy
from oracles.networks import label_log_ratio, log_ratio, output, radial_output


def sample(n, inputs, seed):
    generator = np.random.default_rng(seed)
    return generator.standard_normal((n, inputs)), generator.standard_normal(n)


@pytest.mark.parametrize("inputs", [2, 3, 10])
def test_two_units_hold_a_slab_through_the_most_extreme_points(inputs):
    x, y = sample(1000, inputs, 0)
    y[:inputs] = 9.0
    found = asy.sup_network(x, y, 2)
    assert found.value >= inputs * 9.0**2 / 2
    assert found.value == pytest.approx(log_ratio(found.witness, x, y), abs=1e-6)


@pytest.mark.parametrize("inputs", [2, 3, 10])
def test_one_unit_isolates_a_vertex_of_the_hull(inputs):
    x, y = sample(500, inputs, 1)
    norms = np.linalg.norm(x, axis=1)
    vertices = ConvexHull(x).vertices if inputs < 10 else np.argsort(norms)[-1:]
    y[vertices[np.argmin(norms[vertices])]] = -12.0
    assert asy.sup_network(x, y, 1).value >= 12.0**2 / 2


@pytest.mark.parametrize("seed", range(5))
def test_one_unit_in_the_plane_reaches_the_best_of_all_half_planes(seed):
    x, y = sample(40, 2, seed)
    best = 0.0
    for i, j in itertools.combinations(range(40), 2):
        along = x[j] - x[i]
        sums = np.cumsum(y[np.argsort(x @ [along[1] + 1e-9, -along[0]])])
        k = np.arange(1, 40)
        best = max(best, np.max(sums[:-1] ** 2 / k + (sums[-1] - sums[:-1]) ** 2 / (40 - k)) / 2)
    assert asy.sup_network(x, y, 1).value >= best - 1e-3


@pytest.mark.parametrize("noise", [asy.Gaussian(0.5), asy.Bernoulli()])
def test_the_truth_is_refitted_and_the_value_never_falls(noise):
    truth = asy.Network([[1.0, -2.0, 0.5]], [1.5], [0.2], 0.1)
    x, _ = sample(300, 3, 2)
    y = noise.draw(output(truth, x), np.random.default_rng(3))
    path = [asy.sup_network(x, y, hidden, truth, noise) for hidden in (1, 2, 3)]
    assert 0 < path[0].value < path[1].value < path[2].value
    fitted = path[2].witness
    if noise.binary:
        expected = label_log_ratio(output(fitted, x), output(truth, x), y)
    else:
        expected = log_ratio(fitted, x, y, truth, 0.5)
    assert path[2].value == pytest.approx(expected, abs=1e-6)


def test_separable_labels_reach_the_supremum():
    x, _ = sample(80, 3, 7)
    y = (abs(x @ [1.0, -1.0, 0.5]) < 1).astype(float)
    assert asy.sup_network(x, y, 3, noise=asy.Bernoulli()).value == pytest.approx(80 * np.log(2), abs=1e-4)


def test_radial_units_find_a_blob_and_a_point():
    x, noise = sample(800, 3, 4)
    noise[0] = 8.0
    x = 100 + 5 * x
    y = radial_output(asy.RBFNetwork([[101.0, 99.0, 102.0]], [4.0], [3.0]), x) + noise
    found = asy.sup_network(x, y, 2, unit="rbf")
    assert found.value >= (y @ y - noise @ noise + 8.0**2) / 2
    assert found.value == pytest.approx(
        (y @ y - np.sum((y - radial_output(found.witness, x)) ** 2)) / 2, abs=1e-6
    )


def test_row_order_does_not_matter_and_a_bound_holds():
    x, y = sample(100, 2, 5)
    assert asy.sup_network(x, y).value == asy.sup_network(x[::-1], y[::-1]).value
    bounded = asy.sup_network(x, y, bound=2).witness
    assert 0 < max(abs(bounded.a).max(), abs(bounded.c).max()) <= 2


@pytest.mark.parametrize("unit", ["tanh", "rbf"])
@pytest.mark.parametrize("n", [1, 2, 3, 60])
def test_constant_repeated_and_tied_columns(n, unit):
    x, y = sample(n, 2, 6)
    for awkward in (np.c_[x, x[:, 0], np.full(n, 1e9)], x.round(), 0 * x):
        found = asy.sup_network(awkward, y, unit=unit)
        assert n * y.mean() ** 2 / 2 - 1e-9 <= found.value <= y @ y / 2 + 1e-9
        assert found.value == pytest.approx((y @ y - np.sum((y - found.witness(awkward)) ** 2)) / 2, abs=1e-6)


def test_the_one_input_searches_refuse_several():
    with pytest.raises(ValueError, match="x has shape"):
        asy.sup_bell(*sample(10, 2, 0))

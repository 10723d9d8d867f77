import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

import asymptotics as asy
from oracles import conic_coordinates as oracle

TRUTH = asy.Network([1.5], [0.8], [-0.3], 0.4)
CONE = asy.ConicCoordinates(TRUTH, 3)
ALPHAS = np.array(
    [
        CONE.join([0.3, 2, -1], [-0.5, 0.6, 0.8], [0.7, 0.2, 1], 0.1),
        CONE.join([-1, 4, 0.5], [0.2, 0.8, -0.6], [0, -1, 0.3], -0.4),
    ]
)
NOISES = [(asy.Gaussian(0.3), 0.3), (asy.Bernoulli(), None)]
shapes = given(st.integers(0, 2), st.integers(1, 3), st.integers(1, 3), st.integers(0, 10**6))
quick = settings(max_examples=30, deadline=None, derandomize=True)


def parts(network):
    return network.a, network.b, network.c, network.d


def random_network(hidden, inputs, rng):
    b = rng.uniform(0.3, 2, hidden) * rng.choice([-1, 1], hidden)
    return asy.Network(rng.normal(size=(hidden, inputs)), b, rng.normal(size=hidden), rng.normal())


@quick
@shapes
def test_coordinates_go_both_ways_and_their_jacobians_match_differences(true_units, surplus, inputs, seed):
    rng = np.random.default_rng(seed)
    truth, network = (random_network(units, inputs, rng) for units in (true_units, true_units + surplus))
    cone, x = asy.ConicCoordinates(truth, network.hidden), rng.normal(size=(5, inputs))
    alpha, beta = cone.from_network(network)
    assert cone.contains(alpha) and cone.contains(alpha, beta)
    np.testing.assert_array_equal(cone.join(*cone.split(alpha)), alpha)
    np.testing.assert_allclose(cone.weights(cone.to_network(alpha, beta)), cone.weights(network), atol=1e-12)
    np.testing.assert_allclose(cone.to_network(alpha, 0)(x), truth(x), atol=1e-12)

    def psi(beta):
        return np.array([oracle.psi(parts(truth), cone.split(alpha), beta[0], point) for point in x])

    output, slope = cone.path(alpha, beta, x)
    np.testing.assert_allclose([output, psi([beta])], [network(x)] * 2, atol=1e-12)
    np.testing.assert_allclose(slope, oracle.jacobian(psi, [beta])[:, 0], atol=1e-6)
    forward = oracle.jacobian(
        lambda theta: np.append(*cone.from_network(asy.Network(*cone.split(theta)))), cone.weights(network)
    )
    backward = oracle.jacobian(lambda w: cone.weights(cone.to_network(w[:-1], w[-1])), np.append(alpha, beta))
    np.testing.assert_allclose(cone.jacobian(network), forward, atol=1e-6)
    np.testing.assert_allclose(cone.weights_jacobian(alpha, beta), backward, atol=1e-6)


@pytest.mark.parametrize(
    ("xi", "eta", "zeta"),
    [
        ([0, 2, 1], [0, -0.6, 0.8], [0, 0, 1]),
        ([0, 2, 1], [0, 0.6, 0.6], [0, 0, 1]),
        ([0, 2, 1], [0, 1, 0], [0, 0, 1]),
        ([0, 0, 1], [0, 0.6, 0.8], [0, 0, 1]),
        ([0, 2, -2], [0, 0.6, 0.8], [0, 1, -1]),
        ([0, -1.5, 1], [0, 0.6, 0.8], [0, 0.3, 1]),
    ],
)
def test_each_exclusion_from_a0(xi, eta, zeta):
    assert not CONE.contains(CONE.join(xi, eta, zeta))


@pytest.mark.parametrize(("noise", "sigma"), NOISES)
@pytest.mark.parametrize(
    ("law", "density", "reach"),
    [(asy.Quadrature.uniform, lambda x: 0.5, 1), (asy.Quadrature.normal, stats.norm.pdf, 8)],
)
def test_norm_covariance_tangent_and_process_match_the_log_density(noise, sigma, law, density, reach):
    tangents, (one, two) = asy.NetworkTangents(CONE, noise, law()), map(CONE.split, ALPHAS)
    first, cross, second = (
        oracle.inner_product(parts(TRUTH), *pair, sigma, density, reach)
        for pair in ((one, one), (one, two), (two, two))
    )
    rho = cross / np.sqrt(first * second)
    np.testing.assert_allclose(tangents.norm(ALPHAS) ** 2, [first, second], rtol=1e-6)
    np.testing.assert_allclose(tangents.covariance(ALPHAS), [[1, rho], [rho, 1]], atol=1e-6)
    x = np.linspace(-1, 1, 9)
    y = noise.draw(TRUTH(x), np.random.default_rng(0))
    unit = [
        oracle.score(parts(TRUTH), one, [u], v, sigma) / np.sqrt(first) for u, v in zip(x, y, strict=True)
    ]
    np.testing.assert_allclose(tangents.tangent(ALPHAS[0], x, y), unit, atol=1e-5)
    assert tangents.process(ALPHAS, x, y)[0] == pytest.approx(sum(unit) / 3, abs=1e-5)


@pytest.mark.parametrize("inputs", [1, 2, 3])
@pytest.mark.parametrize(
    ("law", "density"), [(asy.Quadrature.uniform, stats.uniform(-1, 2)), (asy.Quadrature.normal, stats.norm)]
)
def test_the_steepest_unit_that_a_rule_accepts_is_resolved(inputs, law, density):
    rule, cone = law(inputs), asy.ConicCoordinates(asy.Network.constant(inputs=inputs), 1)
    alpha = cone.join(rule.steepest * np.eye(inputs)[-1:], [1], [0])
    deficit = density.expect(
        lambda x: 1 - np.tanh(rule.steepest * x) ** 2, lb=-7, ub=7, points=[-1, -0.1, 0, 0.1, 1]
    )
    assert asy.NetworkTangents(cone, law=rule).norm(alpha) ** 2 == pytest.approx(1 - deficit, rel=1e-6)


def test_equation_8_is_exact_for_a_linear_ray_under_the_samples_own_law():
    rng = np.random.default_rng(1)
    cone, x, y = (
        asy.ConicCoordinates(asy.Network.constant(inputs=5), 2),
        rng.normal(size=(50, 5)),
        rng.normal(size=50),
    )
    alpha, _ = cone.from_network(random_network(2, 5, rng))
    tangents = asy.NetworkTangents(cone, asy.Gaussian(2.0), asy.Quadrature(x))
    assert tangents.sup_along(alpha, x, y).value == pytest.approx(tangents.process(alpha, x, y) ** 2 / 2)


@pytest.mark.parametrize(("noise", "sigma"), NOISES)
def test_the_maximum_along_a_ray_matches_brents(noise, sigma):
    rng = np.random.default_rng(2)
    x = rng.uniform(-1, 1, 200)
    y = noise.draw(TRUTH(x), rng)

    def loss(beta):
        output = [oracle.psi(parts(TRUTH), CONE.split(ALPHAS[0]), beta, [point]) for point in x]
        return -oracle.log_density(y, output, sigma).sum()

    found = asy.NetworkTangents(CONE, noise).sup_along(ALPHAS[0], x, y)
    assert found.value == pytest.approx(
        loss(0) - optimize.minimize_scalar(loss, bounds=(-1, 1)).fun, abs=1e-7
    )
    assert found.value == pytest.approx(loss(0) + oracle.log_density(y, found.witness(x), sigma).sum())


@quick
@shapes
def test_true_parameters_give_the_truth_in_any_order_and_sign(true_units, surplus, inputs, seed):
    rng = np.random.default_rng(seed)
    truth, hidden = random_network(true_units, inputs, rng), true_units + surplus
    true_set, x = asy.TrueParameters(truth, hidden), rng.normal(size=(20, inputs))
    for piece in true_set.pieces():
        samples = [true_set.sample(piece, rng) for _ in range(16)]
        a, b, c, d = parts(samples[0])
        order, sign = rng.permutation(hidden), rng.choice([-1, 1], hidden)
        network = asy.Network(a[order] * sign[:, None], b[order] * sign, c[order] * sign, d)
        np.testing.assert_allclose(network(x), truth(x), atol=1e-12)
        assert true_set.contains(network)
        assert not true_set.contains(asy.Network(a, b + 1e-4, c, d))
        assert not true_set.contains(asy.Network(a, b, c, d + 1e-4))
        # Apart from d, a piece is an affine space.
        weights = np.array([np.r_[s.a.ravel(), s.b, s.c] for s in samples])
        assert np.linalg.matrix_rank(weights - weights[0], tol=1e-9) == piece.dimension


def test_the_pieces_of_the_papers_example():
    found = {(p.copies, p.cancelling, p.constant, p.dimension) for p in asy.TrueParameters(TRUTH, 2).pieces()}
    assert found == {((1,), (1,), 0, 2), ((2,), (), 0, 1), ((1,), (), 1, 2)}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: asy.ConicCoordinates(TRUTH, 1), "at least 2"),
        (lambda: asy.ConicCoordinates(TRUTH + TRUTH, 3), "minimal"),
        (lambda: CONE.from_network(TRUTH), "3 units"),
        (lambda: CONE.from_network(TRUTH.padded(3)), "sign of β"),
        (lambda: CONE.to_network([1, 2], 0), r"shape \(10,\)"),
        (lambda: CONE.path(ALPHAS[0], np.nan, [0]), "beta contains NaN"),
        (lambda: asy.Quadrature.uniform(8), "give a sample"),
        (lambda: asy.Quadrature([1, 2], [1, -1]), "none negative"),
        (lambda: asy.NetworkTangents(CONE, asy.Gaussian(None)), "known sigma"),
        (lambda: asy.NetworkTangents(CONE, law=asy.Quadrature.normal(2)), "2 inputs"),
        (lambda: asy.NetworkTangents(CONE).norm(1e3 * ALPHAS[0]), "resolves only"),
        (
            lambda: asy.NetworkTangents(CONE).covariance(CONE.join([0, 2, 2], [0, 1, -1], [0, 1, 1])),
            "no unit",
        ),
        (lambda: asy.NetworkTangents(CONE, asy.Bernoulli()).process(ALPHAS, [0], [0.5]), "only 0 and 1"),
        (lambda: asy.NetworkTangents(CONE).process(ALPHAS, [0, 1], [0.5]), "y has 1"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("made", [asy.NetworkTangents, asy.QuadraticPenalty])
def test_a_network_in_place_of_its_coordinates_is_refused_by_name(made):
    with pytest.raises(TypeError, match=r"ConicCoordinates\(truth, hidden\), not Network"):
        made(TRUTH)

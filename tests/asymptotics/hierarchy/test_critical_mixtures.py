import numpy as np
import pytest
from scipy import linalg, stats

import asymptotics as asy
from oracles.hierarchy import gradient, hessian, log_likelihood

D, UPPER = 3, np.triu_indices(3)


def symmetric(p):
    half = np.zeros((D, D))
    half[UPPER] = p
    return half + np.triu(half, 1).T


# The covariance as a function of plain parameters, their values, and the rank.
FORMS = {
    "full": (symmetric, [2, 0.3, 0.1, 1, -0.2, 1.5], None),
    "fixed": (lambda p: symmetric([2, 0.3, 0.1, 1, -0.2, 1.5]), [], None),
    "diag": (lambda p: np.diag(np.exp(p)), [0.1, 0.5, -0.2], None),
    "spherical": (lambda p: np.exp(p[0]) * np.eye(D), [0.3], None),
    "ppca": (lambda p: np.outer(p[:3], p[:3]) + np.exp(p[3]) * np.eye(D), [1, 0.5, -1, 0.2], 1),
    "fa": (lambda p: np.outer(p[:3], p[:3]) + np.diag(np.exp(p[3:])), [1, 0.5, -1, 0.2, 0, -0.3], 1),
}


@pytest.mark.parametrize("name", FORMS)
def test_the_spectrum_of_r_away_from_any_fit(name):
    matrix, values, rank = FORMS[name]
    x, start = np.random.default_rng(0).gamma(2, size=(40, D)), np.r_[1, 2, 1.5, values]
    V, means, weights = matrix(start[D:]), [start[:D], [3, 2, 3]], [0.4, 0.6]
    noise = [np.exp(start[-D:])] * 2 if name == "fa" else None
    line = asy.mixture_line(x, weights, means, [V, V], covariance_type=name, rank=rank, noise=noise)
    f = sum(w * stats.multivariate_normal(m, V).pdf(x) for w, m in zip(weights, means, strict=True))

    def mass(p):
        return np.sum(stats.multivariate_normal(p[:D], matrix(p[D:])).pdf(x) / f)

    def divergence(p):
        W, shift = np.linalg.inv(matrix(p[D:])), p[:D] - start[:D]
        return (np.trace(W @ V) + shift @ W @ shift - np.log(np.linalg.det(W @ V))) / 2

    expected, vectors = linalg.eigh(hessian(mass, start), hessian(divergence, start))
    np.testing.assert_allclose(np.linalg.eigvalsh(-line.R), expected, rtol=1e-4, atol=1e-4)
    value, dmu, dV = line.top_split()
    v = vectors[:, -1] * np.sign(vectors[:D, -1] @ dmu)
    assert value == pytest.approx(expected[-1] / mass(start), rel=1e-4)
    np.testing.assert_allclose(dmu, v[:D], atol=1e-4)
    np.testing.assert_allclose(dV, (matrix((start + 1e-6 * v)[D:]) - V) / 1e-6, atol=1e-3)
    assert line.kind(0.5) == "undecided" and not line.critical

    def loss(step):
        return -log_likelihood(x, *line._build(line.objective.moved(line.theta, step)))

    origin = np.zeros(2 * len(start) + 1)
    np.testing.assert_allclose(line.objective.gradient(line.theta), gradient(loss, origin), atol=1e-5)
    np.testing.assert_allclose(line.objective.hessian(line.theta), hessian(loss, origin), atol=1e-3)


@pytest.mark.parametrize("scale", [1e-100, 1.0, 1e100])
def test_the_closed_form_in_one_dimension(scale):
    x = np.random.default_rng(1).gamma(3, size=300)
    skew, kurtosis = stats.skew(x), stats.kurtosis(x)
    line = asy.mixture_line(x * scale, [1], [[x.mean() * scale]], [[[x.var() * scale**2]]])
    assert line.top_split().eigenvalue == pytest.approx(
        kurtosis / 4 + np.sqrt(kurtosis**2 / 16 + skew**2 / 2)
    )
    assert {line.kind(rho) for rho in (0, 0.5, 1)} == {"saddle"}


def test_rotations_of_two_factors_are_left_out():
    rng = np.random.default_rng(2)
    F = 2 * rng.normal(size=(5, 2))
    x = rng.normal(size=(400, 2)) @ F.T + rng.normal(size=(400, 5))
    start = [1], [np.zeros(5)], [F @ F.T + np.eye(5)]
    line = asy.mixture_line(x, *start, covariance_type="ppca", rank=2, refine=True)
    assert line.R.shape == (15, 15) and line.kind(0.5) == "saddle"
    value, vector = line.ascent()
    gain = log_likelihood(x, *line.at(0.5, 2e-3 * vector)) + line.loss
    assert gain == pytest.approx(400 * value * 1e-6 / 2, rel=1e-3)


def test_when_theorem_4_does_not_apply():
    x = np.random.default_rng(3).normal(2, 1, 100)
    wide = asy.mixture_line(x, [1], [[x.mean()]], [[[3.0]]], covariance_type="fixed")
    assert {wide.kind(rho) for rho in (0, 0.5, 1)} == {"minimum"}
    mirrored = asy.mixture_line(np.r_[x, -x], [1], [[0]], [[[np.mean(x**2)]]])
    assert mirrored.critical and mirrored.kind(0.5) == "undecided"
    with pytest.raises(ValueError, match="from 0 to 1"):
        wide.at(1.5)


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"weights": [0.5]}, "add up to 1"),
        ({"means": [0, 0]}, "means must have shape"),
        ({"covariances": [np.ones((2, 2))]}, "not positive definite"),
        ({"covariance_type": "diag"}, "of the type 'diag'"),
        ({"covariance_type": "tied"}, "must be one of"),
        ({"covariance_type": "fa", "rank": 1}, "needs noise"),
        ({"covariance_type": "ppca", "rank": 1, "covariances": [np.eye(2)]}, "fewer than rank"),
        ({"x": np.zeros((5, 200))}, "too large"),
    ],
)
def test_bad_input_is_named(changed, cause):
    given = {"x": np.eye(2), "weights": [1], "means": [[0, 0]], "covariances": [[[2, 1], [1, 2]]]}
    with pytest.raises(ValueError, match=cause):
        asy.mixture_line(**given | changed)

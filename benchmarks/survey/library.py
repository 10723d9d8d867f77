"""The survey's cases for the package `asymptotics`."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator

import asymptotics as asy
from benchmarks.samples import Sample, cloud, regression
from benchmarks.survey.case import PLAIN, Case, just_size

# Public names that hold a few numbers and compute nothing.
RECORDS = {"BellGrid", "MixtureWarning", "Supremum"}

LABELS = asy.Bernoulli()
TRUTH = asy.Network([1.5], [0.8], [-0.3], 0.4)
SURPLUS = asy.Network([1.6, 2.0, -1.0], [0.7, 0.3, 0.4], [-0.2, 0.2, 1.0], 0.5)
CONE = asy.ConicCoordinates(TRUTH, hidden=3)
ALPHA = CONE.from_network(SURPLUS)[0]
RADIAL = asy.RBFNetwork([-0.5, 0.0, 0.5], [1.0, -1.0, 1.0], [0.3, 0.3, 0.3])
RECTIFIED = asy.ReLUNetwork(SURPLUS.a, SURPLUS.b, SURPLUS.c)
WAVE = asy.unit(frequency=(0, 100))(lambda x, frequency: (np.cos(frequency * x), np.sin(frequency * x)))
SHIFT = asy.tangent(mean=(-4, 4))(lambda z, mean: np.expm1(mean * z - mean**2 / 2))
TOPICS = asy.LDA([0.5, 1.0], [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]])
_SURFACE = np.geomspace(1, 100, 4), np.geomspace(0.01, 1, 4), np.linspace(-1, 1, 16)
_THREE_INPUTS = partial(regression, inputs=3)

SEARCHES = [
    Case("sup_interval", 10**5, lambda s: asy.sup_interval(*s)),
    Case("sup_interval, labels", 10**5, lambda s: asy.sup_interval(s.x, s.labels, noise=LABELS)),
    Case("sup_interval, labels, true unit", 10**4, lambda s: asy.sup_interval(s.x, s.labels, TRUTH, LABELS)),
    Case("sup_steps", 10**4, lambda s: asy.sup_steps(*s)),
    Case("sup_steps, 6 units", 10**4, lambda s: asy.sup_steps(*s, 6)),
    Case("sup_steps, labels", 10**4, lambda s: asy.sup_steps(s.x, s.labels, noise=LABELS)),
    Case("sup_bell", 10**4, lambda s: asy.sup_bell(*s)),
    Case("sup_bell, labels", 10**4, lambda s: asy.sup_bell(s.x, s.labels, noise=LABELS)),
    Case("sup_network", 10**4, lambda s: asy.sup_network(*s)),
    Case("sup_network, 4 units", 10**4, lambda s: asy.sup_network(*s, 4)),
    Case("sup_network, labels", 10**4, lambda s: asy.sup_network(s.x, s.labels, noise=LABELS)),
    Case("sup_network, 3 ReLU units", 10**4, lambda s: asy.sup_network(*s, 3, unit="relu")),
    Case("unit, a sinusoid", 1000, lambda s: WAVE.sup(*s), kinds=PLAIN),
    Case("tangent, a shifted normal", 1000, lambda s: SHIFT.sup(s.y), kinds=PLAIN),
    Case("sup_network, RBF", 10**4, lambda s: asy.sup_network(*s, unit="rbf")),
    Case("sup_network, 3 inputs", 1000, lambda s: asy.sup_network(*s), _THREE_INPUTS),
    Case("sup_penalised", 1000, lambda s: asy.sup_penalised(*s, 10.0)),
    Case("sup_hartigan", 10**5, lambda s: asy.sup_hartigan(s.y)),
    Case("sup_regular", 10**5, lambda s: asy.sup_regular(*s)),
    Case("sup_reduced_rank", 10**4, lambda s: asy.sup_reduced_rank(s.x, np.c_[s.y, s.y**2]), _THREE_INPUTS),
    Case("sup_arma", 10**4, lambda s: asy.sup_arma(s.y[np.argsort(s.x[:, 0])])),
    *(
        Case(f"upper_bound, {model}", 10**4, partial(lambda model, s: asy.upper_bound(*s, model), model))
        for model in ("one-unit", "bell", "two-units")
    ),
    Case("bell_surface, 256 bells", 10**4, lambda s: asy.bell_surface(*s, *_SURFACE)),
]


def _plain(name: str, usual: int, run: Callable[[Any], object], prepare: Any, counts: str) -> Case:
    return Case(name, usual, run, prepare, PLAIN, counts)


def _of_rows(name: str, run: Callable[[Sample], object], prepare: Any = regression) -> Case:
    return _plain(name, 10**4, run, prepare, "rows")


def _network(kind: str, units: int, generator: Generator) -> Any:
    return asy.Network(*generator.uniform(0.5, 2, (3, units)))


def _of_units(name: str, run: Callable[[Any], object]) -> Case:
    return _plain(name, 20, run, _network, "units")


def _of_points(name: str, build: Callable[[int], Any], usual: int, counts: str = "points") -> Case:
    return _plain(f"{name}, 100 limit draws", usual, lambda m: build(m).limit(100, seed=0), just_size, counts)


def _corpus(kind: str, documents: int, generator: Generator) -> list[list[int]]:
    return generator.integers(3, size=(documents, 8)).tolist()


def _cosines(points: int) -> Any:
    return asy.TangentFamily(np.linspace(1, 20, points), covariance=lambda s, t: np.sinc(s - t))


def _one_gaussian_line(x: np.ndarray) -> object:
    return asy.mixture_line(x, [1.0], [x.mean(axis=0)], [np.cov(x.T, bias=True)]).top_split()


def _near_truth(kind: str, n: int, generator: Generator) -> Sample:
    x, noise = regression(kind, n, generator)
    return Sample(3 * x, TRUTH(3 * x) + 0.1 * noise)


def _line(kind: str, n: int, generator: Generator) -> Any:
    return asy.critical_line(TRUTH, *_near_truth(kind, n, generator), refine=True)


THEORY = [
    _of_rows("Network, call", lambda s: SURPLUS(s.x)),
    _of_rows("ReLUNetwork, call", lambda s: RECTIFIED(s.x)),
    _of_rows("RBFNetwork, call", lambda s: RADIAL(s.x)),
    _of_rows("Gaussian, draw", lambda s: asy.Gaussian().draw(s.y, np.random.default_rng(0))),
    _of_rows("Bernoulli, draw", lambda s: LABELS.draw(s.y, np.random.default_rng(0))),
    _of_rows("ARMA, log_likelihood", lambda s: asy.ARMA(0.5, 0.2).log_likelihood(s.y)),
    _of_rows("Quadrature", lambda s: asy.Quadrature(s.x)),
    _of_rows("ConicCoordinates, path", lambda s: CONE.path(ALPHA, 0.1, s.x)),
    _of_rows("NetworkTangents, sup_along", lambda s: asy.NetworkTangents(CONE).sup_along(ALPHA, *s)),
    _of_rows("critical_line, refined", lambda s: asy.critical_line(TRUTH, *s, refine=True), _near_truth),
    _plain("CriticalLine, kind", 10**4, lambda line: line.kind(0.3), _line, "rows"),
    Case("mixture_line, top_split", 10**4, _one_gaussian_line, cloud),
    _of_units("conic_penalty", asy.conic_penalty),
    _of_units("conic_penalty_gradient", asy.conic_penalty_gradient),
    _of_units(
        "QuadraticPenalty", lambda net: asy.QuadraticPenalty(asy.ConicCoordinates(TRUTH, len(net.b)))(net)
    ),
    _of_units("TrueParameters, contains", lambda net: asy.TrueParameters(TRUTH, len(net.b)).contains(net)),
    _of_units("count_lines", lambda net: asy.count_lines(len(net.b))),
    _plain("LDA, gradient", 100, TOPICS.gradient, _corpus, "documents"),
    _plain(
        "LDASegment", 100, lambda c: TOPICS.segment(c, 0).curvature(0.3, [1, -1, 0]), _corpus, "documents"
    ),
    _of_points("TangentFamily", _cosines, 30),
    _of_points("hartigan_tangents", lambda m: asy.hartigan_tangents(2.0, m // 2), 100),
    _of_points("arma_tangents", lambda m: asy.arma_tangents(0.9, m), 100),
    _of_points("bell_tangents", lambda m: asy.bell_tangents(4.0, round(m ** (1 / 3))), 1000),
    _of_points("tanh_tangents", lambda m: asy.tanh_tangents(4.0, round(m**0.5)), 400),
    _of_points("rbf_tangents", lambda m: asy.rbf_tangents(np.linspace(-1, 1, m), 0.1), 100),
]


@cache
def _fitted(name: str) -> Any:
    x, y = _THREE_INPUTS("signal", 200, np.random.default_rng(0))
    return getattr(asy, name)(4, random_state=0).fit(x, y > 0)


def _predict(name: str) -> Case:
    def prepare(kind: str, n: int, generator: Generator) -> tuple[Any, np.ndarray]:
        return _fitted(name), _THREE_INPUTS(kind, n, generator).x

    return _plain(f"{name}, predict", 10**4, lambda pair: pair[0].predict(pair[1]), prepare, "rows")


ESTIMATORS = [
    Case("SplitMixture, fit, K = 1", 10**4, lambda x: asy.SplitMixture().fit(x), partial(cloud, d=16)),
    Case("SplitMixture, fit, K = 4", 10**4, lambda x: asy.SplitMixture(4).fit(x), cloud),
    Case(
        "SplitMixture, fit, K = 4, d = 16", 1000, lambda x: asy.SplitMixture(4).fit(x), partial(cloud, d=16)
    ),
    Case(
        "ConicMLPRegressor, fit", 1000, lambda s: asy.ConicMLPRegressor(random_state=0).fit(*s), _THREE_INPUTS
    ),
    Case(
        "ConicMLPClassifier, fit",
        1000,
        lambda s: asy.ConicMLPClassifier(random_state=0).fit(s.x, s.labels),
        _THREE_INPUTS,
    ),
    *map(_predict, ("SplitMixture", "ConicMLPRegressor", "ConicMLPClassifier")),
]

"""`GaussianMixture`'s ways to start, and its plain EM from them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.family import Fit
from asymptotics.mixtures.problem import Problem
from asymptotics.numerics.checks import Floats

INIT_PARAMS = ("kmeans", "k-means++", "random", "random_from_data")


class Start(NamedTuple):
    """The parameters that are given, in the user's units."""

    weights: Floats | None = None
    means: Floats | None = None
    covariances: Floats | None = None  # (K, d, d)
    noise: Floats | None = None  # of a factor analyser

    @property
    def given(self) -> dict[str, Floats]:
        return {name: part for name, part in self._asdict().items() if part is not None}

    @property
    def is_whole(self) -> bool:
        return self.given.keys() >= {"weights", "means", "covariances"}

    def statistics(self, problem: Problem, size: int, method: str, generator: np.random.Generator) -> Floats:
        """What is not given comes from `method`, one of INIT_PARAMS."""
        if self.is_whole:
            return problem.from_parameters(**self.given)
        drawn = problem.moments(_shares(problem, size, method, generator))
        if not self.given:
            return drawn
        rest = problem.unsorted(problem.evaluated(drawn))
        return problem.from_parameters(**Start(rest.weights, rest.means, rest.covariances).given | self.given)


def _shares(problem: Problem, size: int, method: str, generator: np.random.Generator) -> Floats:
    """(K, rows). A row goes to its nearest centre, in the user's units."""
    from sklearn.cluster import KMeans, kmeans_plusplus  # slow to import, and growth does not need it
    from sklearn.metrics import pairwise_distances_argmin

    x, weights = np.nan_to_num(problem.rows) * problem.family.constraints.units, problem.weights
    if method == "random":
        shares = generator.random((size, len(x)))
        return shares / shares.sum(axis=0)
    count, seed = min(size, len(x)), int(generator.integers(2**31))
    if method == "kmeans":
        centres = KMeans(count, n_init=1, random_state=seed).fit(x, sample_weight=weights).cluster_centers_
    elif method == "k-means++":
        centres = kmeans_plusplus(x, count, sample_weight=weights, random_state=seed)[0]
    else:
        centres = x[generator.choice(len(x), count, replace=False, p=weights / weights.sum())]
    members = pairwise_distances_argmin(x, centres) == np.arange(size)[:, None] % count
    return np.asarray(members / members.sum(axis=0), np.float64)


def plain_em(problem: Problem, start: Floats, iterations: int, tolerance: float) -> Iterator[Fit]:
    """The start, and the fit after each iteration.

    As in scikit-learn, it ends one iteration after the mean log likelihood changes by less than `tolerance`.
    """
    fit = problem.evaluated(start)._replace(passes=0)
    yield fit
    for done in range(1, iterations + 1):
        last, fit = fit, problem.evaluated(fit.statistics)
        settled = abs(fit.likelihood - last.likelihood) < tolerance * problem.family.total
        yield (fit := fit._replace(passes=done, converged=last.converged or settled))
        if last.converged:
            return

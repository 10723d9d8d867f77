"""A user's regression unit: y = Σ_j b_j φ_j(x; α) + noise, against the zero function.

The heights b are fitted at each α, by least squares or, for labels, by logistic regression.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.numerics.checks import Floats, finite_array
from asymptotics.suprema.family.angles import Projection, products, whitening
from asymptotics.suprema.family.definition import Family, Range
from asymptotics.suprema.family.grid import Assess
from asymptotics.suprema.family.search import Profile, Search
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, finite_value, prepare

MOST_INPUTS, MOST_COLUMNS = 64, 8
_NEWTON_STEPS, _NEWTON_GAIN = 60, 1e-9


@dataclass(frozen=True, eq=False)
class FittedUnit:
    """Call it on x for the fitted function."""

    parameters: dict[str, float]
    heights: Floats  # one for each column
    family: Family = field(repr=False)
    profile: Profile = field(repr=False)

    def __call__(self, x: ArrayLike) -> Floats:
        x = finite_array("x", x)
        x = x.reshape(-1) if x.shape[1:] in ((), (1,)) else x
        return self.heights @ self.family.values(x, np.array([[*self.parameters.values()]]))[0]


class UnitFamily(Family):
    """What `unit` makes of a function."""

    def sup(self, x: ArrayLike, y: ArrayLike, noise: Noise = STANDARD_NOISE) -> Supremum[FittedUnit]:
        """A lower bound on sup L_n, which its witness attains."""
        sample = prepare(x, y, None, noise, most_inputs=MOST_INPUTS)
        best, profile = self._search(sample).run()
        heights = _fit(sample, self.values(sample.x, best[None]))[1][0] * sample.noise.scale
        if sample.profiled:  # the search took sigma from the null
            unexplained = np.maximum(1 - 2 * profile.values / len(sample.y), 1e-28)
            profile = profile._replace(values=-len(sample.y) / 2 * np.log(unexplained))
        witness = FittedUnit(dict(zip(self.ranges, best.tolist(), strict=True)), heights, self, profile)
        return Supremum(noise.log_ratio(sample.y, witness(sample.x), sample.true_output), False, witness)

    def search(self, x: ArrayLike, y: ArrayLike, noise: Noise = STANDARD_NOISE) -> Search:
        return self._search(prepare(x, y, None, noise, most_inputs=MOST_INPUTS))

    def _search(self, sample: Sample) -> Search:
        with np.errstate(over="ignore"):
            finite_value(float(sample.residual @ sample.residual))
        return Search(self, sample.x, partial(self._assessor, sample))

    def _assessor(self, whole: Sample, rows: slice) -> Assess:
        sample = replace(whole, x=whole.x[rows], y=whole.y[rows])
        project = Projection(len(sample.y))

        def assess(points: Floats) -> tuple[Floats, Floats]:
            gains, projected = [], []
            for columns in self.blocks(sample.x, points):
                gains.append(_fit(sample, columns)[0])
                projected.append(project(columns))
            return np.sqrt(2 * np.concatenate(gains)), np.concatenate(projected)

        return assess


def unit(
    *, grid_correlation: float = 0.9, most_points: float | None = None, **ranges: Range
) -> Callable[[Callable[..., Any]], UnitFamily]:
    """Make a family of a NumPy function of x and of 1 to 3 parameters. Each gets a range here, by name.

    A range is (low, high), or a function of n that gives them. The function returns one array, or a tuple of
    them, each with a free height. The grid is refined until neighbours have about `grid_correlation`.
    """
    return partial(UnitFamily, ranges=ranges, grid_correlation=grid_correlation, most_points=most_points)


def _fit(sample: Sample, columns: Floats) -> tuple[Floats, Floats]:
    """L_n (m,) and the heights (m, k) in units of sigma, for columns (m, k, n)."""
    if columns.shape[1] > MOST_COLUMNS:
        raise ValueError(f"a unit may return at most {MOST_COLUMNS} arrays, not {columns.shape[1]}")
    with np.errstate(over="ignore", invalid="ignore"):
        gram = products(columns)
    if not gram.max() < 1e300:
        raise ValueError(f"the unit reaches {np.abs(columns).max():.3g}, too large to square: rescale it")
    whiten = whitening(gram)
    if sample.noise.binary:
        gains, weights = _logistic(whiten @ columns, 2 * sample.y - 1)
    else:
        weights = np.vecdot(whiten, np.vecdot(columns, sample.residual)[:, None])
        gains = np.vecdot(weights, weights) / 2
    return gains, np.vecdot(whiten.mT, weights[:, None])


def _logistic(columns: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """Newton's method with step halving, on orthonormal columns. Separated labels end at a finite height."""
    signed, (m, k, n) = columns * signs, columns.shape
    gains, weights, active = np.zeros(m), np.zeros((m, k)), np.arange(m)
    steps = 2 * signed.sum(axis=2)
    for _ in range(_NEWTON_STEPS):
        trial = weights[active] + steps
        margins = np.einsum("mk,mkn->mn", trial, signed)
        odds = np.exp(-np.abs(margins))
        reached = n * math.log(2) - (np.log1p(odds) - np.minimum(margins, 0)).sum(axis=1)
        better = reached >= gains[active]
        gains[active[better]], weights[active[better]] = reached[better], trial[better]
        rarer = odds / (1 + odds)
        slopes = np.vecdot(signed, np.where(margins > 0, rarer, 1 - rarer)[:, None])
        whiten = whitening(products(signed * np.sqrt(rarer * (1 - rarer))[:, None]))
        scores = np.vecdot(whiten, slopes[:, None])
        steps = np.where(better[:, None], np.vecdot(whiten.mT, scores[:, None]), steps / 2)
        if not (going := np.vecdot(scores, scores) > _NEWTON_GAIN).any():
            break
        active, signed, steps = active[going], signed[going], steps[going]
    return gains, weights

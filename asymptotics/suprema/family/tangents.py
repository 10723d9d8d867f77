"""A user's tangent: the density f_0(z) (1 + β t(z; α)), against f_0.

    L_n(α, β) = Σ_i log(1 + β t(z_i; α))

It is concave in the height β, which is fitted at each α. With t = f_α / f_0 - 1 and β from 0 to 1, the
density is the mixture (1 - β) f_0 + β f_α.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.numerics.checks import Floats, finite_array
from asymptotics.numerics.jit import vector_kernel
from asymptotics.numerics.vector_math import log
from asymptotics.suprema.family.angles import Projection
from asymptotics.suprema.family.definition import Family, Range
from asymptotics.suprema.family.grid import Assess
from asymptotics.suprema.family.search import Profile, Search
from asymptotics.suprema.result import Supremum


@dataclass(frozen=True, eq=False)
class FittedTangent:
    parameters: dict[str, float]
    height: float
    family: Family = field(repr=False)
    profile: Profile = field(repr=False)

    def ratio(self, z: ArrayLike) -> Floats:
        """The fitted density over the true one."""
        point = np.array([[*self.parameters.values()]])
        return 1 + self.height * self.family.values(_observations(z), point)[0, 0]


@dataclass(frozen=True, eq=False, repr=False)
class DensityFamily(Family):
    """What `tangent` makes of a function."""

    heights: tuple[float, float] = (0.0, 1.0)
    draw: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        if self.draw is not None and not callable(self.draw):
            raise ValueError(f"draw must be a function of (n, generator), not {self.draw!r}")
        super().__post_init__()
        ends = finite_array("heights", self.heights)
        if ends.shape != (2,) or not ends[0] <= 0 <= ends[1] or ends[0] == ends[1]:
            raise ValueError(f"heights must be a range that holds 0, such as (0, 1), not {self.heights!r}")

    def sample(self, n: int, generator: np.random.Generator) -> Floats:
        """n observations from the truth."""
        if self.draw is None:
            raise ValueError(f"to simulate {self.name}, give its tangent draw=, a function of (n, generator)")
        z = _observations(self.draw(n, generator, **self._settings_of(self.draw)), "the result of draw")
        if len(z) != n:
            raise ValueError(f"draw must return n = {n} observations, not {len(z)}")
        return z

    def sup(self, z: ArrayLike) -> Supremum[FittedTangent]:
        """A lower bound on sup L_n, which its witness attains. z is (n,), or has a row for each case."""
        z = _observations(z)
        best, profile = self.search(z).run()
        scores = self.values(z, best[None])[0, 0]
        height = _best_height(scores, *map(float, self.heights))
        witness = FittedTangent(dict(zip(self.ranges, best.tolist(), strict=True)), height, self, profile)
        return Supremum(float(np.log1p(height * scores).sum()), False, witness)

    def search(self, z: ArrayLike) -> Search:
        observations = _observations(z)
        return Search(self, observations, lambda rows: self._assessor(observations[rows]))

    def _assessor(self, observations: Floats) -> Assess:
        project, (low, high) = Projection(len(observations)), map(float, self.heights)

        def assess(points: Floats) -> tuple[Floats, Floats]:
            roots, projected = [], []
            for scores in self.blocks(observations, points):
                if scores.shape[1] > 1:
                    raise ValueError(f"a tangent returns one array, but {self.name} gives {scores.shape[1]}")
                roots.append(np.empty(len(scores)))
                _fit(scores.reshape(len(scores), -1), low, high, roots[-1])
                projected.append(project(scores))
            return np.concatenate(roots), np.concatenate(projected)

        return assess

    def _functions(self) -> list[Callable[..., Any]]:
        return super()._functions() + ([self.draw] if self.draw else [])


def tangent(
    *,
    draw: Callable[..., Any] | None = None,
    heights: tuple[float, float] = (0.0, 1.0),
    grid_correlation: float = 0.9,
    most_points: float | None = None,
    **ranges: Range,
) -> Callable[[Callable[..., Any]], DensityFamily]:
    """Make a family of a NumPy score t of an observation and of 1 to 3 parameters, with ranges as for `unit`.

    t must have mean 0 under the truth f_0, which `draw(n, generator)` samples. The model is f_0 (1 + β t),
    with β within `heights`.
    """
    options: dict[str, Any] = {"grid_correlation": grid_correlation, "most_points": most_points}
    return partial(DensityFamily, ranges=ranges, heights=heights, draw=draw, **options)


def _observations(z: ArrayLike, name: str = "z") -> Floats:
    z = finite_array(name, z)
    if z.ndim not in (1, 2) or z.size == 0:
        raise ValueError(f"{name} must have shape (n,) or (n, columns) and not be empty, not {z.shape}")
    return z[:, 0] if z.shape[1:] == (1,) else z


@vector_kernel
def _best_height(scores: Floats, low: float, high: float) -> float:
    """Newton's method on β times the slope, which stays nearly linear where a few scores are huge."""
    total = squares = 0.0
    for i in range(len(scores)):
        total += scores[i]
        squares += scores[i] * scores[i]
    side, end = (1.0, high) if total > 0 else (-1.0, -low)
    if squares == 0 or total == 0 or end == 0:
        return 0.0
    worst = 0.0
    for i in range(len(scores)):
        worst = max(worst, -side * scores[i])
    if worst * end >= 1:  # the density has to stay positive at every observation
        end = (1 - 1e-12) / worst
    left, right, end_tried = 0.0, end, False
    height = min(max(abs(total) / squares, 1e-100), end / 2)
    for _ in range(100):
        slope = information = 0.0
        for i in range(len(scores)):
            term = side * scores[i] / (1 + side * height * scores[i])
            slope += term
            information += term * term
        if slope * slope < 1e-13 * information or (slope > 0 and height == end):
            break
        end_tried |= height == end
        left, right = (height, right) if slope > 0 else (left, height)
        fall = height * information - slope
        height = height * (1 + slope / fall) if fall > 0 else math.sqrt(height * right)
        if height >= 0.99 * end and right == end and not end_tried:
            height = end
        elif not left < height < min(right, (left + end) / 2):
            height = (left + right) / 2
    return side * height


@vector_kernel
def _fit(scores: Floats, low: float, high: float, roots: Floats) -> None:
    """Fill in the root of 2 L_n for each row, or -|U_n| where β stays 0. Then damp the scores for the grid.

    The likelihood sees only the logarithm of a huge score, which would otherwise fix the row's direction.
    """
    scale = max(high, -low) / math.sqrt(scores.shape[1])
    for row in range(len(scores)):
        t = scores[row]
        height = _best_height(t, low, high)
        gain = total = squares = 0.0
        for i in range(len(t)):
            gain += log(1 + height * t[i])
            total += t[i]
            squares += t[i] * t[i]
            size = abs(scale * t[i])
            t[i] = math.copysign(min(size, 1.0) + log(max(size, 1.0)), t[i])
        roots[row] = math.sqrt(2 * gain) if gain > 0 else -abs(total) / math.sqrt(squares + 1e-300)

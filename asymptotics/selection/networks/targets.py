"""The two kinds of target, standardised: how a fit weighs their rows, and what noise it leaves in them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.networks.noise import Bernoulli
from asymptotics.numerics.checks import Floats
from asymptotics.selection.networks.predictor import two_values
from asymptotics.selection.networks.scores import Scores
from asymptotics.selection.networks.spread import Spread

EXACT = 1e-7  # a smaller share of y's variance is the optimiser's tolerance, not noise


def residual_limit(residual: Floats) -> float:
    """The t at which sum min(e^2, t^2) = t^2 log n, so that no row holds over 1 / log n of that sum.

    It grows like sqrt(n / log n) standard deviations, so Huber's fit tends to the mean even under skewness.
    """
    share = math.log(len(residual))
    sums = np.cumsum(np.sort(residual**2))[::-1][: math.ceil(share)]  # without the largest 0, 1, ...
    return math.sqrt(np.min(sums / (share - np.arange(len(sums)))))


class Weighing(NamedTuple):
    """A target as seen from a network's outputs."""

    misfit: float  # minus the log likelihood, up to a constant
    dispersion: float
    weights: Floats  # of the rows in the fit
    residual: Floats  # within its limit
    information: Floats  # of each row for its output, times the dispersion


class Measured:
    """A target whose noise is one law, of any shape, times a scale that changes smoothly with the inputs."""

    family, values = "normal", None
    height = 2.0  # the prior standard deviation of an output weight

    def __init__(self, y: Floats) -> None:
        self.centre = float(np.median(y))
        limit = residual_limit(y - self.centre) or math.inf
        self.scale = math.sqrt(np.mean((y - self.centre).clip(-limit, limit) ** 2))
        self.y, self.start = (y - self.centre) / self.scale, 0.0

    def weighed(self, output: Floats, parameters: int) -> Weighing:
        residual, n = self.y - output, len(output)
        limit = max(residual_limit(residual), math.sqrt(EXACT))
        kept = residual.clip(-limit, limit)
        dispersion = max(float(kept @ kept) / (n - parameters), EXACT**2)
        weights = limit / np.maximum(np.abs(residual), limit)  # Huber's
        return Weighing(n * math.log(dispersion) / 2, dispersion, weights, kept, np.ones(n))

    def noise(self, x: Floats, output: Floats, weighing: Weighing, scores: Scores) -> "ScaledNoise":
        # A count's or a price's scale follows its mean, which is no additive function of several inputs.
        spread = Spread(x if x.shape[1] == 1 else np.column_stack([x, output]))
        residual = scores.cleared(weighing.residual) * (weighing.dispersion > EXACT)
        scale = spread.of(residual)
        errors = residual / scale
        return ScaledNoise(output, residual, spread, scale, errors - errors.mean())


class TwoValued:
    """A target coded as 0 for its lower value and 1 for its higher. The network gives the log odds."""

    family, centre, scale = "bernoulli", 0.0, 1.0
    height = 2.5

    def __init__(self, y: Floats) -> None:
        self.values = two_values(y)
        self.y = (y == y.max()).astype(float)
        self.start = math.log(self.y.sum() / (1 - self.y).sum())

    def weighed(self, output: Floats, parameters: int) -> Weighing:
        chance, misfit = Bernoulli().mean(output), np.logaddexp(0.0, (1 - 2 * self.y) * output).sum()
        information = np.maximum(chance * (1 - chance), 1e-12)
        return Weighing(float(misfit), 1.0, np.ones(len(output)), self.y - chance, information)

    def noise(self, x: Floats, output: Floats, weighing: Weighing, scores: Scores) -> "LabelNoise":
        return LabelNoise(
            self.y - weighing.residual, weighing.residual, output, weighing.information, int(self.y.sum())
        )


Target = Measured | TwoValued


def target_of(y: Floats) -> Target:
    if np.ptp(y) == 0:
        raise ValueError("the target is constant, so there is nothing to explain")
    return TwoValued(y) if two_values(y) else Measured(y)


@dataclass(frozen=True, eq=False)
class ScaledNoise:
    """Each row gets its own scale times a standardised residual drawn from all, with its sign."""

    mean: Floats
    residual: Floats
    spread: Spread
    scale: Floats
    errors: Floats

    def sample(self, generator: Generator) -> Floats:
        return self.mean + self.scale * generator.choice(self.errors, len(self.errors))

    def variance(self, residual: Floats) -> Floats:
        return self.spread.of(residual) ** 2


@dataclass(frozen=True, eq=False)
class LabelNoise:
    """Labels at the fitted odds, with as many ones as the data have, by Rosén's Pareto sampling.

    Under a constant it is a permutation, and so exact however rare the ones are.
    """

    mean: Floats
    residual: Floats
    log_odds: Floats
    information: Floats
    ones: int

    def sample(self, generator: Generator) -> Floats:
        y = np.zeros(len(self.mean))
        y[np.argsort(generator.logistic(size=len(y)) - self.log_odds)[: self.ones]] = 1.0
        return y

    def variance(self, residual: Floats) -> Floats:
        return self.information

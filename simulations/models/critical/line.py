"""The slides' Theorems 1 and 2 and Corollary 3, measured on the critical line of a fit to each sample.

The larger model's slope and Hessian are finite differences of its loss, and use neither R nor any derivative.
"""

from itertools import combinations
from typing import Any, Literal, get_args

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.hierarchy.line import CriticalLine
from asymptotics.hierarchy.model import Objective, Parameters
from asymptotics.numerics.checks import Floats
from simulations.model import Law, SweepModel, Whole
from simulations.modelling.trials.small_fits import (
    SMALLEST_N,
    NetworkCase,
    SmallFit,
    mixture_fit,
    network_fit,
)
from simulations.runner import Outcome

STEP = 1e-4
RESOLVED = 1e-7  # per observation: a smaller eigenvalue is lost in the error of the differences
UNFITTED = 0.05


def differences(objective: Objective, theta: Parameters, axes: Floats) -> tuple[Floats, Floats]:
    """The gradient and Hessian of the loss along the rows of `axes`, by central differences."""
    size = len(theta.alpha)
    # A step is linear in the parameters, so each axis is converted once.
    moved = [objective.moved(theta, STEP * axis) for axis in axes]
    start, *ends = (np.concatenate([p.alpha, p.beta.ravel(), p.gamma]) for p in (theta, *moved))
    steps, cut = np.array(ends) - start, size + theta.beta.size

    def pair(step: Floats) -> list[float]:
        points = (start + step, start - step)
        return [objective(Parameters(p[:size], p[size:cut].reshape(size, -1), p[cut:])) for p in points]

    centre, (ahead, behind) = objective(theta), np.transpose([pair(step) for step in steps])
    hessian = np.diag(ahead + behind - 2 * centre)
    for i, j in combinations(range(len(axes)), 2):
        both = sum(pair(steps[i] + steps[j])) - 2 * centre
        hessian[i, j] = hessian[j, i] = (both - hessian[i, i] - hessian[j, j]) / 2
    return (ahead - behind) / (2 * STEP), hessian / STEP**2


class CriticalLineCheck(SweepModel):
    name = "critical-line"
    summary = "One component fitted and split: the loss that a small split saves, and the line's kind."
    measures = ("line_drift", "line_slope", "line_minima", "line_saddles", "line_wrong", "line_open")
    smallest_n = SMALLEST_N
    largest_n = 10**6

    case: Literal[NetworkCase, "full", "wide", "narrow"] = Field(
        "constructed", description="a tanh unit, or a Gaussian whose variance is free or fixed"
    )
    dimension: Whole = Field(1, ge=1, le=3, description="the dimension of the Gaussian")
    flaw: Literal["none", "unfitted", "sign"] = Field(
        "none", description="a control: a point that is not critical, or the rule applied to −R"
    )

    @property
    def law(self) -> Law:
        return Law(None, "none: the theorems hold at every n")

    def memory(self, n: int) -> int:
        return 2**24 + 800 * n

    def draw(self, n: int, generator: Generator) -> SmallFit:
        if self.case in get_args(NetworkCase):
            fit = network_fit(self.case, n, generator)
        else:
            fit = mixture_fit(self.case, n, self.dimension, 1, generator)
        if self.flaw != "unfitted":
            return fit
        objective, theta = fit.line.objective, fit.line.theta
        step = np.full(len(objective.gradient(theta)), UNFITTED)
        return fit._replace(line=CriticalLine(objective, objective.moved(theta, step)))

    def replicate(self, n: int, generator: Generator) -> Outcome:
        sample = self.draw(n, generator)
        line = sample.line
        steepest = np.linalg.eigh(line.theta.alpha[0] * line.R)[1][:, 0]
        best = min((line.parameters(0.5, length * steepest) for length in (0, 0.1)), key=line.objective)
        saved = max(line.loss - line.objective(best), 0.0)
        return Outcome(saved, False, self._on_line(sample, generator), sample, best)

    def _predicted(self, line: CriticalLine[Any], rho: float) -> str:
        if self.flaw == "sign":
            lowest = np.linalg.eigvalsh(-line.theta.alpha[0] * rho * (1 - rho) * line.R)[0]
            return "minimum" if lowest > 0 else "saddle"
        return line.kind(rho)

    def _on_line(self, sample: SmallFit, generator: Generator) -> dict[str, float]:
        line, objective, n = sample.line, sample.line.objective, len(sample.x)
        shares = [generator.uniform(0.2, 0.8)]
        if not objective.mixture:
            shares.append(0.5 + generator.choice([-1, 1]) * generator.uniform(0.7, 1.5))
        found = dict.fromkeys(self.measures, 0.0)
        for rho in shares:
            theta = line.parameters(rho)
            # The first coordinate is a weight. Without it, the others span a complement of the line.
            across = np.eye(objective.jacobian(theta).shape[1])[1:]
            gradient, hessian = differences(objective, theta, across)
            found["line_drift"] = max(found["line_drift"], abs(objective(theta) - line.loss) / n)
            found["line_slope"] = max(found["line_slope"], np.abs(gradient).max() / n)
            lowest, predicted = np.linalg.eigvalsh(hessian)[0] / n, self._predicted(line, rho)
            if predicted == "undecided" or abs(lowest) < RESOLVED:
                found["line_open"] += 1
            elif (lowest > 0) != (predicted == "minimum"):
                found["line_wrong"] += 1
            else:
                found["line_minima" if lowest > 0 else "line_saddles"] += 1
        return found

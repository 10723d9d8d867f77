"""Is a point critical, and which eigenvalues of its Hessian and of R have a sign that can be trusted?

Both matrices are read in the Gauss-Newton metric Σ |l″| ∂f ∂f′, so that units drop out. A computed point is
only near a critical one. So an eigenvalue counts only if it is well above rounding error, and well above its
own change over one Newton step, which also exposes the points that are about to become degenerate.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.hierarchy.model import Objective, Parameters
from asymptotics.numerics.checks import Floats

FLATTEST = 1e-8  # the metric's smallest eigenvalue, after its diagonal is scaled to 1
SMALLEST = 1e-6  # rounding error of 1e-16, stretched by 1 / FLATTEST, stays well below this
SAFETY = 10.0
ROUNDING = 1e-13


class Signs(NamedTuple):
    """How many eigenvalues are surely negative, too small to tell, and surely positive."""

    negative: int
    unknown: int
    positive: int


def _whitener(gradients: Floats, bend: Floats) -> Floats:
    metric = gradients.T @ (np.abs(bend)[:, None] * gradients) if bend.any() else gradients.T @ gradients
    scale = np.sqrt(np.diag(metric))
    scale[scale == 0] = 1.0
    values, vectors = np.linalg.eigh(metric / scale / scale[:, None])
    return np.asarray(vectors / scale[:, None] / np.sqrt(np.maximum(values, FLATTEST)))


class Expansion:
    """The objective to second order at θ."""

    def __init__(self, objective: Objective, theta: Parameters) -> None:
        self.objective, self.theta = objective, theta
        outputs = objective.outputs(theta)
        _, self._slope, self._bend = objective.loss(outputs)
        jacobian = objective.jacobian(theta)
        if not all(np.isfinite(part).all() for part in (self._slope, self._bend, jacobian)):
            raise ValueError("the loss or the component has a derivative that is not finite at this point")
        # In a perfect fit l′ is nothing but the rounding error of the outputs.
        self._noise = ROUNDING * np.abs(self._bend) * (np.abs(outputs) + np.abs(outputs).mean())
        gradient, sizes = self._slope @ jacobian, np.abs(jacobian)
        excess = np.maximum(np.abs(gradient) - self._noise @ sizes, 0.0)
        self.imbalance = float(np.max(excess / np.maximum(np.abs(self._slope) @ sizes, 1e-300)))
        """The largest derivative, as a share of the sum of its terms' absolute values."""
        whitener = _whitener(jacobian, self._bend)
        self.eigenvalues, vectors = np.linalg.eigh(whitener.T @ objective.hessian(theta) @ whitener)
        axes = whitener @ vectors
        self.step = -axes @ (gradient @ axes / np.maximum(np.abs(self.eigenvalues), SMALLEST))
        """Newton's step, turned downhill along negative curvature."""

    def splitting_eigenvalues(self, unit: int) -> tuple[Floats, float]:
        """R's eigenvalues, and the size that they would have if every l′ were only its own error."""
        component, x, beta = self.objective.component, self.objective.x, self.theta.beta[unit]
        whitener = _whitener(component.gradients(x, beta), self._bend)
        error = 1e-8 * np.abs(self._slope) + 100 * self._noise
        error *= np.random.default_rng(0).standard_normal(len(error))  # so that nothing cancels by symmetry
        exact, noise = (
            whitener.T @ component.curvature(x, beta, weights) @ whitener for weights in (self._slope, error)
        )
        return np.asarray(np.linalg.eigvalsh(exact), float), float(np.linalg.norm(noise))


def _signs(values: Floats, later: Floats, floor: float) -> Signs:
    if len(values) != len(later):
        return Signs(0, len(values), 0)
    margin = SAFETY * np.abs(values - later) + floor + 1e-12 * np.abs(values).max()
    negative, positive = int(np.sum(values < -margin)), int(np.sum(values > margin))
    return Signs(negative, len(values) - negative - positive, positive)


def trusted_signs(here: Expansion, unit: int) -> tuple[Signs, Signs]:
    """The signs of the small model's Hessian and of R, at a point that is critical or nearly so."""
    values, floor = here.splitting_eigenvalues(unit)
    try:
        later = Expansion(here.objective, here.objective.moved(here.theta, here.step))
    except ValueError:  # the step left the model, so the point is not near a regular critical one
        return Signs(0, len(here.eigenvalues), 0), Signs(0, len(values), 0)
    return (
        _signs(here.eigenvalues, later.eigenvalues, SMALLEST),
        _signs(values, later.splitting_eigenvalues(unit)[0], floor),
    )


def refine(objective: Objective, theta: Parameters, tolerance: float = 1e-9, steps: int = 100) -> Parameters:
    """A critical point below θ, by damped Newton steps. It is meant for a fit that has almost converged."""
    for _ in range(steps):
        here, loss = Expansion(objective, theta), objective(theta)
        if here.imbalance <= tolerance:
            return theta
        for length in 0.5 ** np.arange(40):
            try:
                trial = objective.moved(theta, length * here.step)
                inside = not objective.mixture or trial.alpha.min() > 0
                with np.errstate(all="ignore"):
                    if inside and -np.inf < objective(trial) <= loss + ROUNDING * (1 + abs(loss)):
                        theta = trial
                        break
            except ValueError:  # outside the model, as with a covariance that is not positive definite
                continue
        else:
            break
    raise ValueError("Newton's method reached no critical point: the fit may be running off to infinity")

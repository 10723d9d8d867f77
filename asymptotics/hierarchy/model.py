"""The objective L_K = Σ_i l_i(f(x_i)) of a hierarchical model f = Σ_j α_j g(x | β_j) + φ(x | γ).

Source: Fukumizu, "Global properties of the learning objective in hierarchical models" (slides, in Japanese).
Derivatives are listed in the order α, β_1, ..., β_K, γ.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.numerics.checks import Floats, finite_array, finite_vector


class Component(ABC):
    """g(x | β) for a vector β. Derivatives are taken along the r rows of `directions`."""

    @abstractmethod
    def values(self, x: Any, beta: Floats) -> Floats:
        """g(x_i | β), as (n,)."""

    @abstractmethod
    def gradients(self, x: Any, beta: Floats) -> Floats:
        """∂g(x_i | β), as (n, r)."""

    @abstractmethod
    def curvature(self, x: Any, beta: Floats, weights: Floats) -> Floats:
        """Σ_i weights[i] ∂²g(x_i | β), as (r, r)."""

    def directions(self, beta: Floats) -> Floats:
        """A basis (r, len(β)) of the ways in which β may move. By default, each coordinate."""
        return np.eye(len(beta))


class Loss(Protocol):
    def __call__(self, outputs: Floats) -> tuple[Floats, Floats, Floats]:
        """l_i, l_i′ and l_i″ at the outputs, each (n,)."""


@dataclass(frozen=True, init=False, eq=False)
class Parameters:
    """θ: the weights `alpha` (K,), a row of `beta` (K, m) for each component, and the offset's `gamma`."""

    alpha: Floats
    beta: Floats
    gamma: Floats

    def __init__(self, alpha: ArrayLike, beta: ArrayLike, gamma: ArrayLike = ()) -> None:
        object.__setattr__(self, "alpha", finite_vector("alpha", alpha).copy())
        object.__setattr__(self, "beta", finite_array("beta", beta).copy())
        object.__setattr__(self, "gamma", finite_array("gamma", gamma).flatten())
        if self.beta.ndim != 2 or len(self.beta) != len(self.alpha):
            raise ValueError(f"beta must have shape ({len(self.alpha)}, m), not {self.beta.shape}")

    def split(self, unit: int, shares: ArrayLike) -> "Parameters":
        """The same function, with a copy of `unit` for each share of its weight. New copies come last.

        Two shares (ρ, 1 − ρ) give θ_ρ; three, a point of the critical plane that embedding twice gives.
        """
        parts = finite_vector("shares", shares)
        if abs(parts.sum() - 1) > 1e-12 * np.abs(parts).sum():
            raise ValueError(f"shares must add up to 1, not {parts.sum():g}")
        alpha = np.concatenate([self.alpha, self.alpha[unit] * parts[1:]])
        alpha[unit] *= parts[0]
        return Parameters(alpha, np.vstack([self.beta, *[self.beta[unit]] * (len(parts) - 1)]), self.gamma)

    def merged(self, kept: int, removed: int) -> "Parameters":
        """(P-1): the smaller model with the same loss, given two components with one β."""
        size = len(self.alpha)
        if kept % size == removed % size or not np.array_equal(self.beta[kept], self.beta[removed]):
            raise ValueError("only two different components with equal beta can be merged")
        alpha = self.alpha.copy()
        alpha[kept] += alpha[removed]
        return Parameters(np.delete(alpha, removed), np.delete(self.beta, removed, axis=0), self.gamma)


@dataclass(frozen=True, eq=False)
class Objective:
    """L_K for every K. `x` is passed on as it is, and `offset` is φ. A `mixture` has α ≥ 0 and Σ α = 1."""

    component: Component
    loss: Loss
    x: Any
    offset: Component | None = None
    mixture: bool = False

    def _terms(self, theta: Parameters) -> list[tuple[float, Component, Floats]]:
        terms = [(alpha, self.component, beta) for alpha, beta in zip(theta.alpha, theta.beta, strict=True)]
        return terms if self.offset is None else [*terms, (1.0, self.offset, theta.gamma)]

    def _weight_directions(self, size: int) -> Floats:
        """A mixture's last weight makes up for a change in any other."""
        return np.eye(size)[:-1] - np.eye(size)[-1] if self.mixture else np.eye(size)

    def outputs(self, theta: Parameters) -> Floats:
        return np.asarray(sum(alpha * part.values(self.x, beta) for alpha, part, beta in self._terms(theta)))

    def __call__(self, theta: Parameters) -> float:
        return float(self.loss(self.outputs(theta))[0].sum())

    def jacobian(self, theta: Parameters) -> Floats:
        """∂f(x_i), as (n, free parameters)."""
        values = np.array([self.component.values(self.x, beta) for beta in theta.beta])
        moves = [alpha * part.gradients(self.x, beta) for alpha, part, beta in self._terms(theta)]
        return np.hstack([(self._weight_directions(len(values)) @ values).T, *moves])

    def gradient(self, theta: Parameters) -> Floats:
        return self.loss(self.outputs(theta))[1] @ self.jacobian(theta)

    def hessian(self, theta: Parameters) -> Floats:
        _, slope, bend = self.loss(self.outputs(theta))
        jacobian, weights = self.jacobian(theta), self._weight_directions(len(theta.alpha))
        hessian = jacobian.T @ (bend[:, None] * jacobian)
        start = len(weights)
        for j, (alpha, part, beta) in enumerate(self._terms(theta)):
            curvature = part.curvature(self.x, beta, slope)
            block = slice(start, start := start + len(curvature))
            hessian[block, block] += alpha * curvature
            if j < len(theta.alpha):
                cross = np.outer(weights[:, j], slope @ part.gradients(self.x, beta))
                hessian[: len(weights), block] += cross
                hessian[block, : len(weights)] += cross.T
        return hessian

    def splitting_matrix(self, theta: Parameters, unit: int) -> Floats:
        """R = Σ_i l_i′(f(x_i)) ∂²g(x_i | β_unit), for a loss that is minimised."""
        return self.component.curvature(self.x, theta.beta[unit], self.loss(self.outputs(theta))[1])

    def moved(self, theta: Parameters, step: Floats) -> Parameters:
        """θ after a step in the coordinates of `gradient`."""
        weights = self._weight_directions(len(theta.alpha))
        start, rows = len(weights), []
        for _, part, beta in self._terms(theta):
            basis = part.directions(beta)
            rows.append(beta + step[start : (start := start + len(basis))] @ basis)
        gamma = theta.gamma if self.offset is None else rows.pop()
        return Parameters(theta.alpha + step[: len(weights)] @ weights, rows, gamma)

    def dependence(self, theta: Parameters, first: int, second: int) -> Floats:
        """(P-2): α_second ∂L/∂β_first − α_first ∂L/∂β_second, which is 0 wherever the two β are equal."""
        slope = self.loss(self.outputs(theta))[1]
        one, other = (
            theta.alpha[j] * slope @ self.component.gradients(self.x, theta.beta[j]) for j in (first, second)
        )
        return np.asarray(theta.alpha[second] * one - theta.alpha[first] * other)

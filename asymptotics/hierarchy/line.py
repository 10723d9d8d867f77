"""Critical lines: Theorems 1 and 2 and Corollary 3 of Fukumizu's slides on hierarchical models.

Sharing one weight α* of a critical point between two copies of its component, as ρ α* and (1 − ρ) α*, gives a
critical point θ_ρ of the next larger model. Its Hessian is congruent to
blockdiag(the small model's Hessian, 0 along the line, α* ρ (1 − ρ) R),  R = Σ_i l_i′ ∂²g(x_i | β*).
"""

import math
from collections.abc import Callable
from typing import Generic, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.hierarchy.model import Objective, Parameters
from asymptotics.hierarchy.spectrum import Expansion, Signs, trusted_signs
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats, finite_array, finite_vector, positive_number, whole_number

Kind = Literal["minimum", "saddle", "undecided"]
Built = TypeVar("Built")
TOLERANCE = 1e-6


def count_lines(size: int, labelling: Literal["ordered", "all", "none"] = "ordered") -> int:
    """The lines in the model of K = `size` components that one critical point of size K − 1 gives.

    "ordered" keeps the unsplit components in order, as the slides do: (K − 1) C(K, 2). "all" counts every
    labelling: (K − 1) K! / 2. "none" counts up to relabelling: K − 1.
    """
    size = whole_number("size", size, 2)
    if labelling not in ("ordered", "all", "none"):
        raise ValueError(f"labelling must be 'ordered', 'all' or 'none', not {labelling!r}")
    if labelling == "all":
        return (size - 1) * math.factorial(size) // 2
    return (size - 1) * (math.comb(size, 2) if labelling == "ordered" else 1)


class CriticalLine(Generic[Built]):
    """The line through θ that splits `unit`. `build` turns parameters into what `at` returns."""

    def __init__(
        self,
        objective: Objective,
        theta: Parameters,
        unit: int = 0,
        tolerance: float = TOLERANCE,
        build: Callable[[Parameters], Built] = lambda theta: theta,  # type: ignore[assignment, return-value]
    ) -> None:
        self.objective, self.theta, self._build = objective, theta, build
        self.unit, self.tolerance = whole_number("unit", unit, 0), positive_number("tolerance", tolerance)
        if unit >= len(theta.alpha):
            raise ValueError(f"unit must be below {len(theta.alpha)}, the number of components, not {unit}")
        if objective.mixture and (theta.alpha.min() <= 0 or abs(theta.alpha.sum() - 1) > 1e-8):
            raise ValueError("a mixture's weights must be positive and add up to 1")

    @cached_property
    def loss(self) -> float:
        """The loss at every point of the line."""
        return self.objective(self.theta)

    @cached_property
    def R(self) -> Floats:
        return self.objective.splitting_matrix(self.theta, self.unit)

    @cached_property
    def _expansion(self) -> Expansion:
        return Expansion(self.objective, self.theta)

    @property
    def critical(self) -> bool:
        """Whether each derivative of the small model cancels to `tolerance` of the size of its terms."""
        return self._expansion.imbalance <= self.tolerance

    @cached_property
    def _signs(self) -> tuple[Signs, Signs]:
        return trusted_signs(self._expansion, self.unit)

    def _checked(self, rho: float) -> float:
        share = finite_array("rho", rho)
        if share.ndim:
            raise ValueError(f"rho must be one number, not an array of shape {share.shape}")
        if self.objective.mixture and not 0 <= share <= 1:
            raise ValueError(f"a mixture has no negative weights, so rho must be from 0 to 1, not {rho}")
        return float(share)

    def parameters(self, rho: float, apart: ArrayLike | None = None) -> Parameters:
        """θ_ρ. With `apart` = v, in R's coordinates, the copies move to β* + (1 − ρ) v and β* − ρ v."""
        rho = self._checked(rho)
        theta = self.theta.split(self.unit, [rho, 1 - rho])
        if apart is not None:
            basis = self.objective.component.directions(theta.beta[self.unit])
            if len(v := finite_vector("apart", apart)) != len(basis):
                raise ValueError(f"apart must have {len(basis)} entries, as a row of R has, not {len(v)}")
            theta.beta[[self.unit, -1]] += np.outer([1 - rho, -rho], v @ basis)
        return theta

    def at(self, rho: float, apart: ArrayLike | None = None) -> Built:
        """The model with one more component: `unit` keeps the share ρ, and its copy comes last."""
        return self._build(self.parameters(rho, apart))

    def plane(self, shares: ArrayLike) -> Built:
        """Repeated embedding: a copy for each share. k shares span a critical set of dimension k − 1.

        The shares add up to 1. The Hessian is singular on that set, so no minimum is certified there.
        """
        for share in finite_vector("shares", shares):
            self._checked(share)
        return self._build(self.theta.split(self.unit, shares))

    def kind(self, rho: float) -> Kind:
        """Whether θ_ρ is a local minimum (never a strict one) or a saddle. `reason` says why."""
        return self._decide(rho)[0]

    def reason(self, rho: float) -> str:
        return self._decide(rho)[1]

    def _decide(self, rho: float) -> tuple[Kind, str]:
        rho = self._checked(rho)
        if not self.critical:
            share = self._expansion.imbalance
            excess = f"a derivative is {share:.1g} of its terms' size"
            return "undecided", f"the point is not critical: {excess}; refine=True finishes a rough fit"
        small, split = self._signs
        sign = np.sign(self.theta.alpha[self.unit]) * (1 if 0 <= rho <= 1 else -1)
        falls, rises = (split.negative, split.positive)[:: -1 if sign < 0 else 1] if sign else (0, 0)
        if rho in (0, 1) and not self.objective.mixture:
            # The Hessian is flat across the line here, but points of equal loss lie on both sides.
            falls = rises = falls + rises
        if (small.negative or falls) and (small.positive or rises):
            if small.negative:
                return "saddle", "the small model is itself not at a minimum"
            if rho in (0, 1):
                return "saddle", "saddles of equal loss lie arbitrarily near"
            return "saddle", "α ρ (1 − ρ) R has a negative eigenvalue"
        if small.negative or small.unknown:
            return "undecided", "the small model's Hessian is not positive definite"
        if split.unknown or not rises:
            return "undecided", "α ρ (1 − ρ) R is singular, so higher orders decide"
        return "minimum", "the small model's Hessian is positive definite, and every split raises the loss"

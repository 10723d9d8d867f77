"""The three-layer perceptron of the paper's eq. 12: sum_j b[j] tanh(a[j] @ x + c[j]) + d."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats, finite_array


@dataclass(frozen=True, init=False, eq=False)
class Network:
    """A tanh network with H hidden units. `a` is (H, inputs), or (H,) for one input; b and c are (H,)."""

    a: Floats
    b: Floats
    c: Floats
    d: float

    def __init__(self, a: ArrayLike, b: ArrayLike, c: ArrayLike, d: float = 0.0) -> None:
        slopes, heights, shifts = (
            np.array(finite_array(name, values), ndmin=1) for name, values in (("a", a), ("b", b), ("c", c))
        )
        if slopes.ndim == 1:
            slopes = slopes[:, None]
        if slopes.ndim != 2 or not heights.shape == shifts.shape == slopes.shape[:1]:
            shapes = f"{slopes.shape}, {heights.shape} and {shifts.shape}"
            raise ValueError(f"a, b and c need one entry for each hidden unit, but have shapes {shapes}")
        for name, array in (("a", slopes), ("b", heights), ("c", shifts)):
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        object.__setattr__(self, "d", finite_array("d", d).item())

    @classmethod
    def constant(cls, value: float = 0.0, inputs: int = 1) -> "Network":
        """The network with no hidden unit."""
        return cls(np.empty((0, inputs)), [], [], value)

    @property
    def hidden(self) -> int:
        return len(self.b)

    @property
    def inputs(self) -> int:
        return int(self.a.shape[1])

    def __call__(self, x: ArrayLike) -> Floats:
        """The outputs (n,) at x, which is (n, inputs), or (n,) for one input."""
        points = np.atleast_1d(np.asarray(x, dtype=np.float64))
        if points.ndim == 1:
            points = points[:, None]
        if points.ndim != 2 or points.shape[1] != self.inputs:
            raise ValueError(f"x must have shape (n, {self.inputs}) for this network, not {np.shape(x)}")
        output = np.zeros(len(points))
        for a, b, c in zip(self.a, self.b, self.c, strict=True):
            activation = points[:, 0] * a[0] if self.inputs == 1 else points @ a
            activation += c
            np.tanh(activation, out=activation)
            activation *= b
            output += activation
        output += self.d
        return output

    def __add__(self, other: "Network") -> "Network":
        """The network whose output is the sum: this one's units, then the other's."""
        a, b, c = (np.concatenate([getattr(self, name), getattr(other, name)]) for name in "abc")
        return Network(a, b, c, self.d + other.d)

    def padded(self, hidden: int) -> "Network":
        """The same function with `hidden` units; the added ones have output weight 0."""
        idle = np.zeros(hidden - self.hidden)
        return self + Network(np.zeros((len(idle), self.inputs)), idle, idle) if len(idle) else self

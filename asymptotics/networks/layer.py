"""What all networks share: sum_j b[j] unit_j(x) + d, for one kind of hidden unit (the paper's eq. 1).

Kernels hold a network as one array of `weights`, (1 + H, 2 + inputs). Row 0 has the bias d in column HEIGHT.
Row j has unit j: its output weight b in column HEIGHT, and then its own weights, in the order that its kind
states. With one input every unit is a function of a x + c, with c in column SHIFT and a in column SLOPE.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.numerics.checks import Floats, finite_array

HEIGHT, SHIFT, SLOPE = 0, 1, 2


class Unit(NamedTuple):
    """A kind of hidden unit, as far as a search has to know it."""

    code: int  # by which `passes` finds its formulas
    ridge: bool  # it depends on x only through a @ x + c, with weights c, a_1 .. a_p; otherwise on a distance
    per_step: int  # how many units make a step, or 0 if none do. With 1, the bells are a special case
    per_spike: int  # how many units isolate a point of one input
    homogeneous: bool  # scaling a and c only scales it, so it has no width and its outputs have no bound


class Layer(ABC):
    """A weighted sum of hidden units and a bias. A unit has a vector, a weight b and a number."""

    __match_args__: ClassVar[tuple[str, ...]]  # the dataclass's fields, in that order, and then d
    _IDLE: ClassVar[float]  # the number of a unit that has no use
    unit: ClassVar[Unit]
    b: Floats
    d: float

    @abstractmethod
    def __init__(self, vectors: ArrayLike, b: ArrayLike, numbers: ArrayLike, d: float = 0.0) -> None: ...

    @abstractmethod
    def _outputs_of(self, j: int, points: Floats) -> Floats:
        """A new array of unit j's outputs at points (n, inputs)."""

    @abstractmethod
    def _own_weights(self) -> Floats:
        """Each unit's row of `weights` after its height, (H, 1 + inputs)."""

    @classmethod
    @abstractmethod
    def from_weights(cls, weights: Floats) -> Self: ...

    def weights(self) -> Floats:
        """A new array in the kernels' layout."""
        weights = np.zeros((1 + self.hidden, 2 + self.inputs))
        weights[0, HEIGHT], weights[1:, HEIGHT], weights[1:, SHIFT:] = self.d, self.b, self._own_weights()
        return weights

    def _store(self, vectors: ArrayLike, b: ArrayLike, numbers: ArrayLike, d: float) -> None:
        names = self.__match_args__[:3]
        arrays = [
            np.array(finite_array(*named), ndmin=1)
            for named in zip(names, (vectors, b, numbers), strict=True)
        ]
        if arrays[0].ndim == 1:
            arrays[0] = arrays[0][:, None]
        if arrays[0].ndim != 2 or not arrays[1].shape == arrays[2].shape == arrays[0].shape[:1]:
            shapes = ", ".join(f"{name} {array.shape}" for name, array in zip(names, arrays, strict=True))
            raise ValueError(f"each hidden unit needs one entry in each array, but the shapes are {shapes}")
        self._hold(*arrays, d=finite_array("d", d).item())

    def _hold(self, *arrays: Floats, d: float) -> Self:
        for array in arrays:
            array.setflags(write=False)
        vars(self).update(zip(self.__match_args__, (*arrays, d), strict=True))
        return self

    @classmethod
    def unchecked(cls, vectors: Floats, b: Floats, numbers: Floats, d: float) -> Self:
        """From good arrays that nothing else writes to. Checks would slow a search."""
        return cls.__new__(cls)._hold(vectors, b, numbers, d=d)

    @property
    def _arrays(self) -> list[Floats]:
        return [getattr(self, name) for name in self.__match_args__[:3]]

    @classmethod
    def constant(cls, value: float = 0.0, inputs: int = 1) -> Self:
        """The network with no hidden unit."""
        return cls(np.empty((0, inputs)), [], [], value)

    @property
    def hidden(self) -> int:
        return len(self.b)

    @property
    def inputs(self) -> int:
        return int(getattr(self, self.__match_args__[0]).shape[1])

    def __call__(self, x: ArrayLike) -> Floats:
        """The outputs (n,) at x, which is (n, inputs), or (n,) for one input."""
        points = np.asarray(x, dtype=np.float64)
        if points.ndim < 2:
            points = points.reshape(-1, 1)
        if points.ndim != 2 or points.shape[1] != self.inputs:
            raise ValueError(f"x must have shape (n, {self.inputs}) for this network, not {np.shape(x)}")
        output = np.zeros(len(points))
        for j, b in enumerate(self.b.tolist()):
            unit = self._outputs_of(j, points)
            unit *= b
            output += unit
        output += self.d
        return output

    def __add__(self, other: Self) -> Self:
        """The network whose output is the sum: this one's units, then the other's."""
        if type(other) is not type(self):
            return NotImplemented
        if not (len(self.b) or self.d) and self.inputs == other.inputs:
            return other
        vectors, b, numbers = map(np.concatenate, zip(self._arrays, other._arrays, strict=True))
        return self.unchecked(vectors, b, numbers, self.d + other.d)

    def padded(self, hidden: int) -> Self:
        """The same function with `hidden` units; the added ones have output weight 0."""
        idle = hidden - self.hidden
        if idle == 0:
            return self
        return self + self.unchecked(
            np.zeros((idle, self.inputs)), np.zeros(idle), np.full(idle, self._IDLE), 0.0
        )


def activations(a: Floats, c: Floats | float, points: Floats) -> Floats:
    """a @ x + c, (..., n), at points (n, inputs), for slopes a (..., inputs) and shifts c (...)."""
    activation = a * points[:, 0] if points.shape[1] == 1 else a @ points.T
    activation += np.asarray(c)[..., None]
    return activation


@dataclass(frozen=True, init=False, eq=False)
class RidgeLayer(Layer):
    """Units that are functions of a[j] @ x + c[j]."""

    a: Floats
    b: Floats
    c: Floats
    d: float
    _IDLE = 0.0

    def __init__(self, a: ArrayLike, b: ArrayLike, c: ArrayLike, d: float = 0.0) -> None:
        self._store(a, b, c, d)

    def _own_weights(self) -> Floats:
        return np.concatenate([self.c[:, None], self.a], axis=1)

    @classmethod
    def from_weights(cls, weights: Floats) -> Self:
        units = finite_array("weights", weights)[1:]
        a, b, c = units[:, SLOPE:].copy(), units[:, HEIGHT].copy(), units[:, SHIFT].copy()
        return cls.unchecked(a, b, c, float(weights[0, HEIGHT]))

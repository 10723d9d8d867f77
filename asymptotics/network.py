"""The three-layer perceptron of the paper's eq. 12: sum_j b[j] tanh(a[j] @ x + c[j]) + d."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats, finite_array


class Layer(ABC):
    """A weighted sum of hidden units and a bias (eq. 1). A unit has a vector, a weight b and a number."""

    __match_args__: ClassVar[tuple[str, ...]]  # the dataclass's fields, in that order, and then d
    _IDLE: ClassVar[float]  # the number of a unit that has no use
    b: Floats
    d: float

    @abstractmethod
    def __init__(self, vectors: ArrayLike, b: ArrayLike, numbers: ArrayLike, d: float = 0.0) -> None: ...

    @abstractmethod
    def _unit(self, j: int, points: Floats) -> Floats:
        """A new array of unit j's outputs at points (n, inputs)."""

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
        for name, array in zip(names, arrays, strict=True):
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        object.__setattr__(self, "d", finite_array("d", d).item())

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
        return int(self._arrays[0].shape[1])

    def __call__(self, x: ArrayLike) -> Floats:
        """The outputs (n,) at x, which is (n, inputs), or (n,) for one input."""
        points = np.atleast_1d(np.asarray(x, dtype=np.float64))
        if points.ndim == 1:
            points = points[:, None]
        if points.ndim != 2 or points.shape[1] != self.inputs:
            raise ValueError(f"x must have shape (n, {self.inputs}) for this network, not {np.shape(x)}")
        output = np.zeros(len(points))
        for j, b in enumerate(self.b):
            unit = self._unit(j, points)
            unit *= b
            output += unit
        output += self.d
        return output

    def __add__(self, other: Self) -> Self:
        """The network whose output is the sum: this one's units, then the other's."""
        if type(other) is not type(self):
            return NotImplemented
        vectors, b, numbers = map(np.concatenate, zip(self._arrays, other._arrays, strict=True))
        return type(self)(vectors, b, numbers, self.d + other.d)

    def padded(self, hidden: int) -> Self:
        """The same function with `hidden` units; the added ones have output weight 0."""
        idle = hidden - self.hidden
        if idle == 0:
            return self
        return self + type(self)(np.zeros((idle, self.inputs)), np.zeros(idle), np.full(idle, self._IDLE))


@dataclass(frozen=True, init=False, eq=False)
class Network(Layer):
    """A tanh network with H hidden units. `a` is (H, inputs), or (H,) for one input; b and c are (H,)."""

    a: Floats
    b: Floats
    c: Floats
    d: float
    _IDLE = 0.0

    def __init__(self, a: ArrayLike, b: ArrayLike, c: ArrayLike, d: float = 0.0) -> None:
        self._store(a, b, c, d)

    def _unit(self, j: int, points: Floats) -> Floats:
        activation = points[:, 0] * self.a[j, 0] if self.inputs == 1 else points @ self.a[j]
        activation += self.c[j]
        return np.tanh(activation, out=activation)

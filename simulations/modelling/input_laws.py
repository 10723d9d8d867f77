"""The laws of a regression model's inputs: three stock ones, and a user's own."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from asymptotics.networks.divergence.several_inputs import draw_points
from asymptotics.numerics.checks import Floats, finite_array
from asymptotics.numerics.jit import kernel
from simulations.modelling.own.code import Code, explained
from simulations.modelling.own.model import ModelError

STOCK = ("uniform", "normal", "disc")


@kernel
def _accumulate(values: Floats) -> None:
    """`np.cumsum` in place, which unlike NumPy's lets other threads run."""
    total = 0.0
    for i in range(len(values)):
        total += values[i]
        values[i] = total


def sorted_uniforms(n: int, generator: Generator) -> Floats:
    """The order statistics of n uniforms on (0, 1), in O(n): normalised sums of exponentials."""
    sums = generator.standard_exponential(n + 1)
    _accumulate(sums)
    return sums[:-1] / sums[-1]


def stock_quantiles(law: str, probabilities: Floats) -> Floats:
    return ndtri(probabilities) if law == "normal" else 2 * probabilities - 1


def draw_stock(law: str, n: int, dimension: int, generator: Generator) -> Floats:
    """(n,) in rising order for one input, and otherwise (n, dimension)."""
    if dimension == 1:
        return stock_quantiles(law, sorted_uniforms(n, generator))
    return draw_points(law, n, dimension, generator)


class OwnLaw:
    """A function of (n, generator, settings), or the `file.py:function` that names one.

    Naming a file does not run it. Only `load` does, so a model rebuilt from a folder runs no code.
    """

    def __init__(self, source: str | Callable[..., Any]) -> None:
        self.reference = source if isinstance(source, str) else ""
        self.code = None if isinstance(source, str) else Code.of(source)
        self.name = self.code.name if self.code else os.path.basename(self.reference)
        if self.name.endswith(":<lambda>"):
            raise ValueError("inputs cannot be a lambda: streams and stored rows go by the function's name")

    def load(self) -> None:
        self.code = self.code or Code.in_file(self.reference)

    def draw(self, n: int, dimension: int, generator: Generator, settings: dict[str, Any]) -> Floats:
        """In the shape and order of `draw_stock`."""
        if self.code is None:
            raise ValueError(f"A folder holds no code, and the input law {self.name} was not given again")
        try:
            drawn = self.code.function(n, generator, settings)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise ModelError(explained(error, self.name.rpartition(":")[0])) from error
        x = finite_array(f"the result of {self.name}", drawn)
        if x.shape != (n, dimension) and (dimension, x.shape) != (1, (n,)):
            raise ValueError(
                f"{self.name} must return shape (n, input_dimension) = {n, dimension}, not {x.shape}"
            )
        return np.sort(x.ravel()) if dimension == 1 else x

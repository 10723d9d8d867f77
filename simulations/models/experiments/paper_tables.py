"""The two experiments of the paper's section 5. What the paper leaves out is fixed here."""

from functools import cache
from typing import Literal

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.networks.tanh import Network
from asymptotics.networks.training.unknowns import Shape
from asymptotics.numerics.checks import Floats
from simulations.modelling import neugebauer
from simulations.modelling.penalty_trials import PenaltyTrial

# (a, c, b, d) of b tanh(a x + c) + d. The first has the slope and shift that Phi draws every unit towards.
TRUTHS = {"centred": (1.0, 0.0, 1.0, 0.0), "steep": (3.0, -1.0, 1.0, 0.0), "faint": (0.5, 0.5, 0.25, 0.5)}
_EDGE = np.sqrt(3)  # of the uniform law of variance 1
_GRID = _EDGE * (np.arange(-499, 500, 2)[:, None] / 500)


class PaperTable1(PenaltyTrial):
    name = "paper-table-1"
    summary = "The mean squared error of four unpenalised units against a true one; penalties are measures."
    shape = Shape(1, 4, 1)
    sigma = 0.1
    starts = 3
    iterations = 200

    unit: Literal["centred", "steep", "faint"] = Field(
        "centred", description='the truth: "centred", "steep" or "faint"'
    )

    def _truth(self, x: Floats) -> tuple[Floats, Floats]:
        a, c, b, d = TRUTHS[self.unit]
        return x, Network(a, b, c, d)(x)[:, None]

    def noiseless(self, n: int, generator: Generator) -> tuple[Floats, Floats]:
        return self._truth(generator.uniform(-_EDGE, _EDGE, (n, 1)))

    def test_points(self) -> tuple[Floats, Floats]:
        return self._truth(_GRID)


@cache
def _test_colours() -> tuple[Floats, Floats]:
    return neugebauer.printable(2000, np.random.default_rng(0))


def _standardised(rgb: Floats, cmy: Floats) -> tuple[Floats, Floats]:
    """Both penalties draw the output's bias to 0, so the inks are measured from half coverage."""
    reference = _test_colours()[0]
    return (rgb - reference.mean(axis=0)) / reference.std(axis=0), cmy - 0.5


class PaperTable2(PenaltyTrial):
    name = "paper-table-2"
    summary = "The mean squared error of ten unpenalised units that turn RGB to CMY; penalties are measures."
    shape = Shape(3, 10, 3)
    sigma = 0.05
    starts = 2
    iterations = 100

    def noiseless(self, n: int, generator: Generator) -> tuple[Floats, Floats]:
        return _standardised(*neugebauer.printable(n, generator))

    def test_points(self) -> tuple[Floats, Floats]:
        return _standardised(*_test_colours())

"""The figures behind the slides' theorems on critical lines."""

from collections.abc import Iterator

from analysis.claims.critical_lines.figure import plot_landscape, plot_plateau
from analysis.report.appendices import CLAIMS
from analysis.report.document import Figure, Section
from analysis.report.run import Run

POSITION, APPENDIX = 22, CLAIMS

LANDSCAPE = (
    "Minima and saddles on one line. A tanh unit is split with the shares ρ and 1 − ρ of its weight, and the "
    "copies' slopes move a distance v apart. The 60 targets are constructed so that R is 0.1 times the "
    "identity. The loss is constant along v = 0. It rises with |v| for 0 < ρ < 1, and falls outside. Nothing "
    "here is random."
)
PLATEAU = (
    "Gradient descent with a fixed step, on two units and 40 noiseless points of a two-unit staircase. It "
    "falls to the loss of the best single unit, and stays on that line of saddles until the units have "
    "drifted apart. Their distance grows geometrically, so the length of the plateau is linear in the "
    "logarithm of their initial distance."
)


def sections(run: Run) -> Iterator[Section]:
    if {"landscape", "plateau"} <= set(run.illustrations):
        blocks = [
            Figure("critical-landscape", LANDSCAPE, plot_landscape(run.illustrations["landscape"])),
            Figure("critical-plateau", PLATEAU, plot_plateau(run.illustrations["plateau"])),
        ]
        yield Section("Around a critical line", blocks)

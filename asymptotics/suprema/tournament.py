"""Polish many starts a little, the better ones more, and the best to convergence."""

from dataclasses import dataclass

import numpy as np

from asymptotics._checks import Floats
from asymptotics.suprema.line import COARSE, FINE, Line, polish_each, rebased
from asymptotics.suprema.polish import Effort


@dataclass(frozen=True)
class _Round:
    width: float
    iterations: int
    tolerance: float
    survivors: float  # share of the field that goes on


_ROUNDS = (_Round(COARSE, 5, 1e-2, 0.4), _Round(COARSE, 20, 1e-3, 0.35), _Round(FINE, 20, 1e-4, 0.0))
_FINAL = _Round(FINE, 200, 1e-10, 0.0)
_SAME_GAIN = 2e-3  # two starts this close have reached one optimum


def _play(line: Line, starts: Floats, bell: bool, rules: _Round) -> Floats:
    variance = max(2 * line.misfit / len(line.x), 1e-200)
    gains = polish_each(line, starts, bell, rules.width, Effort(rules.iterations, rules.tolerance, variance))
    order = np.argsort(-gains, kind="stable")
    ranked = gains[order]
    distinct = np.ones(len(order), bool)
    distinct[1:] = ranked[1:] < ranked[:-1] - _SAME_GAIN * variance
    return starts[order[distinct][: 1 + int(rules.survivors * len(starts))]]


def winner(line: Line, starts: Floats, bell: bool = False) -> Line:
    """The line rebased on the best network that is reached from `starts`, (count, 1 + H, 3)."""
    for rules in _ROUNDS:
        starts = _play(line, starts, bell, rules)
    return rebased(line, starts[0])


def converged(line: Line, bell: bool = False) -> Line:
    """Polish the base network itself. Its residuals are what is pooled, so pooling costs almost nothing."""
    polished = rebased(line, _play(line, line.weights[None].copy(), bell, _FINAL)[0])
    return polished if polished.misfit < line.misfit else line

"""Polish many starts a little, the better ones more, and the best to convergence."""

import numpy as np

from asymptotics._checks import Floats
from asymptotics._jit import any_bool, kernel
from asymptotics.suprema.line import COARSE, FINE, Line, cuts_for, pooled, rebased
from asymptotics.suprema.polish import Effort, polish

# A row a round: width of pooling, iterations, tolerance, and the share of the field that goes on.
_ROUNDS = np.array([(COARSE, 5, 1e-2, 0.3), (COARSE, 20, 1e-3, 0.2), (FINE, 20, 1e-4, 0.0)])
_FINAL = np.array([(FINE, 200, 1e-10, 0.0)])
_SAME_GAIN = 2e-3  # two starts this close have reached one optimum


@kernel
def _play(line: Line, starts: Floats, bell: bool, rounds: Floats) -> Floats:
    variance = max(2 * line.misfit / len(line.x), 1e-200)
    field = [starts[k] for k in range(len(starts))]
    for rules in rounds:
        effort, gains = Effort(int(rules[1]), rules[2], variance), np.empty(len(field))
        for k in range(len(field)):
            points = pooled(line, cuts_for(line, field[k], rules[0], any_bool(False)))
            field[k], gain = polish(points, field[k], bell, effort)
            gains[k] = gain if gain > -np.inf else -np.inf
        survivors = field[:0]
        while len(survivors) <= rules[3] * len(field):
            best = 0
            for k in range(len(field)):
                best = k if gains[k] > gains[best] else best
            if survivors and gains[best] == -np.inf:
                break
            survivors.append(field[best])
            beaten = gains[best] - _SAME_GAIN * variance
            for k in range(len(field)):
                gains[k] = -np.inf if gains[k] >= beaten else gains[k]
        field = survivors
    return field[0]


def winner(line: Line, starts: Floats, bell: bool = False) -> Line:
    """The line rebased on the best network that is reached from `starts`, (count, 1 + H, 3)."""
    return rebased(line, _play(line, starts, bell, _ROUNDS))


def converged(line: Line, bell: bool = False) -> Line:
    """Polish the base network itself. Its residuals are what is pooled, so pooling costs almost nothing."""
    polished = rebased(line, _play(line, line.weights[None], bell, _FINAL))
    return polished if polished.misfit < line.misfit else line

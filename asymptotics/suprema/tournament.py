"""Polish many starts a little, the better ones more, and the best to convergence."""

import numpy as np

from asymptotics._checks import Floats, Integers
from asymptotics._jit import any_bool, kernel
from asymptotics._ranking import best_of
from asymptotics.suprema.line import COARSE, FINE, Line, cuts_for, pooled, rebased
from asymptotics.training.polish import Effort, polish

# A row a round: width of pooling, iterations, tolerance, and the share of the field that goes on.
ROUNDS = np.array([(COARSE, 5, 1e-2, 0.3), (COARSE, 20, 1e-3, 0.2), (FINE, 20, 1e-4, 0.0)])
FINAL = np.array([(FINE, 200, 1e-10, 0.0)])
_SAME_GAIN = 2e-3  # two starts this close have reached one optimum


@kernel
def survivors(gains: Floats, share: float, variance: float) -> Integers:
    """The best `share` of a field, and at least one, best first and without repeats."""
    chosen = best_of(gains, 1 + int(share * len(gains)), _SAME_GAIN * variance)
    return chosen if len(chosen) else np.zeros(1, np.int64)


@kernel
def _play(line: Line, starts: Floats, rounds: Floats) -> Floats:
    # Bounded suprema are small, and so are the gaps between their rivals.
    fineness = 1.0 if line.form.bound == np.inf else 0.25
    field = [starts[k] for k in range(len(starts))]
    for rules in rounds:
        effort, gains = Effort(int(rules[1]), rules[2], line.variance), np.empty(len(field))
        for k in range(len(field)):
            points = pooled(line, cuts_for(line, field[k], max(fineness * rules[0], FINE), any_bool(False)))
            field[k], gains[k] = polish(points, line.form, field[k], effort)
        field = [field[k] for k in survivors(gains, rules[3], line.variance)]
    return field[0]


def winner(line: Line, starts: Floats) -> Line:
    """The line rebased on the best network that is reached from `starts`, (count, 1 + H, 3)."""
    return rebased(line, _play(line, starts, ROUNDS))


def converged(line: Line) -> Line:
    """Polish the base network itself. Its residuals are what is pooled, so pooling costs almost nothing."""
    polished = rebased(line, _play(line, line.weights[None], FINAL))
    return polished if polished.misfit < line.misfit else line

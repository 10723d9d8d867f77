"""sup L_n over a whole tanh network with H units, against a truth of K <= H units (the paper's eqs. 12-13).

The maximiser is made of spikes that training from random weights never finds. The search grows the network
from the truth. Each size starts from the size before plus one unit, the size before that plus a pair, and the
exact steps; then each unit in turn is offered a better place. Smaller sizes, the exact steps and the bell
stay candidates as they are, so each is a floor under the result.
"""

from collections.abc import Iterator
from itertools import count
from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats, whole_number
from asymptotics.network import Network
from asymptotics.noise import STANDARD_NOISE, Noise
from asymptotics.suprema.additions import with_one_more, with_two_more
from asymptotics.suprema.bell import best_bell
from asymptotics.suprema.frame import Frame, residual_line, softened
from asymptotics.suprema.line import Line, rebased
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, prepare
from asymptotics.suprema.steps import best_steps
from asymptotics.suprema.tournament import converged, winner

MOST_UNITS = 32
_EXCHANGES = 3
_MISFIT, _VALUE = attrgetter("misfit"), attrgetter("value")


def sup_network(
    x: ArrayLike,
    y: ArrayLike,
    hidden: int = 2,
    truth: Network | None = None,
    noise: Noise = STANDARD_NOISE,
) -> Supremum[Network]:
    """A lower bound on sup L_n over networks of `hidden` units, with the true units refitted too.

    It is never below `sup_steps` (for a constant truth), never below `sup_bell` (with two surplus units or
    more), and never falls as `hidden` grows.
    """
    sample = prepare(x, y, truth, noise)
    hidden = whole_number("hidden", hidden, 0)
    if hidden < sample.truth.hidden:
        raise ValueError(f"hidden is {hidden}, fewer than the {sample.truth.hidden} units of the truth")
    if hidden > MOST_UNITS:
        raise ValueError(f"hidden must be at most {MOST_UNITS}, not {hidden}; sup_steps has no such limit")
    return next(best for best in growing_networks(sample) if best.witness.hidden == hidden)


def growing_networks(sample: Sample) -> Iterator[Supremum[Network]]:
    """The best network found with K, K + 1, ... units, where the truth has K."""
    frame, line = residual_line(sample)
    true_weights = frame.weights(sample.truth)
    truth = rebased(line._replace(target=line.target + rebased(line, true_weights).output), true_weights)
    best = best_steps(sample, 0)
    fits: list[Line] = []
    for surplus in count():
        floors = [best_steps(sample, surplus)] + ([best_bell(sample)] if surplus == 2 else [])
        best = max(best, *floors, key=_VALUE)
        hidden = sample.truth.hidden + surplus
        if sample.distinct > 1:
            fits = [*fits[-1:], _grown(truth, fits, _starts_from(floors, frame, truth))]
            best = max(best, sample.attained_by(frame.network(fits[-1].weights)), key=_VALUE)
        yield Supremum(best.value, hidden == 0, best.witness.padded(hidden))


def _starts_from(floors: list[Supremum[Network]], frame: Frame, truth: Line) -> Floats:
    """The floors' witnesses as they are, and with their surplus units softened."""
    starts = []
    for floor in floors:
        weights = frame.weights(floor.witness)
        variants = np.repeat(weights[None], 4, axis=0)
        kept = len(truth.weights)
        variants[1:, kept:] = softened(frame, truth, weights[kept - 1 :], (1, 2, 6))[:, 1:]
        starts.append(variants)
    return np.concatenate(starts)


def _grown(truth: Line, smaller: list[Line], steep: Floats) -> Line:
    """The best fit with one more unit than the last of `smaller`."""
    rivals = [winner(truth, steep)]
    if len(rivals[0].weights) == 1:
        return rivals[0]
    if len(smaller) >= 1 and len(starts := with_one_more(smaller[-1], smaller[-1].weights)):
        rivals.append(winner(smaller[-1], starts))
    if len(smaller) >= 2 and len(starts := with_two_more(smaller[-2])):
        rivals.append(winner(smaller[-2], starts))
    return converged(_exchanged(min(rivals, key=_MISFIT)))


def _exchanged(fit: Line) -> Line:
    """Take out each unit in turn and put it back elsewhere, for as long as that pays."""
    for _ in range(_EXCHANGES):
        starts = [with_one_more(fit, np.delete(fit.weights, j, axis=0)) for j in range(1, len(fit.weights))]
        if not sum(map(len, starts)):
            break
        rival = winner(fit, np.concatenate(starts))
        gain = (fit.misfit - rival.misfit) * len(fit.x)
        fit = min(fit, rival, key=_MISFIT)
        if gain <= 0.04 * fit.misfit:  # 0.02 of the residual variance
            break
    return fit

"""H steep units and a bias, exactly: the least-squares fit with at most H change points.

sup L_n = max over 0 = t_0 < ... < t_(k+1) = m, k <= H, of the sum of the runs' S^2 / (2 N).
For labels against a constant truth, only the gain of a run differs: see `gains`.
"""

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats, Integers, whole_number
from asymptotics.numerics.jit import kernel
from asymptotics.numerics.vector_math import log
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, finite_value, prepare
from asymptotics.suprema.scans.gains import Chance, gain
from asymptotics.suprema.scans.labels import constant_level, own_level, stretches
from asymptotics.suprema.scans.pyramid import Path, build_pyramid, empty_path, thickness, trace
from asymptotics.suprema.scans.staircase import staircase
from asymptotics.suprema.steps.recursion import LEAF, add_cut, last_cut
from asymptotics.suprema.steps.upper_planes import UpperPlanes, choose_tilts

MAX_TABLE = 2**28  # units times distinct inputs: 2 GiB


@kernel
def tabulate(path: Path, hidden: int, chance: Chance) -> Floats:
    """Row k is F_k, the best gain on each prefix with at most k cuts, as far as the best fit needs it."""
    table = np.empty((hidden, len(path.size)))
    for t in range(len(path.size)):
        table[0, t] = gain(path.total[t], max(path.size[t], 1.0), chance)
    if hidden > 1:
        groups = len(path.size) - 1
        leaves = np.empty(((groups - 1) // LEAF + 1, 2))
        for k in range(len(leaves)):
            leaves[k, 0], leaves[k, 1] = thickness(path, k * LEAF, min((k + 1) * LEAF, groups))
        pyramid = build_pyramid(path, np.int64(LEAF), leaves)  # type: ignore[arg-type]
        planes = UpperPlanes(
            choose_tilts(path, pyramid), np.empty(len(pyramid.slope)), np.empty(len(pyramid.slope))
        )
        if chance is not None:  # the slope of the labels' gain in S is twice the change in log odds
            for k in range(len(planes.tilt)):
                change = planes.tilt[k] / 2
                planes.tilt[k] = 2 * log(
                    max(1 + change / chance, 1e-9) / max(1 - change / (1 - chance), 1e-9)
                )
        for k in range(1, hidden):
            add_cut(path, pyramid, planes, table[k - 1], table[k], k == hidden - 1, chance)
    return table


@kernel
def partition(total: Floats, count: Floats, hidden: int, chance: Chance) -> tuple[float, Integers]:
    """(sup L_n, the groups before each cut, rising). For labels, `total` sums y - chance. Unchecked."""
    groups = len(total)
    whole = size = saturated = 0.0
    for i in range(groups):
        whole += total[i]
        size += count[i]
        saturated += gain(total[i], count[i], chance)
    cuts = np.empty(min(hidden, groups - 1), np.int64)
    if hidden == 0:
        return gain(whole, size, chance) / 2, cuts
    if hidden >= groups - 1 or not saturated * size < np.inf:  # on overflow no bound would prune
        for k in range(len(cuts)):
            cuts[k] = k + 1
        return saturated / 2 if hidden >= groups - 1 else np.inf, cuts
    path = empty_path(groups)
    if chance is not None:
        whole = 0.0  # only the Gaussian gain splits into that of the mean and that of the rest
    trace(total, count, (0, groups), whole / size, path, 0)  # centred: an offset in y costs no precision
    table = tabulate(path, hidden, chance)
    value, cut = last_cut(path, table[hidden - 1], groups, chance)
    unused = hidden
    while cut > 0:
        unused -= 1
        cuts[unused] = cut
        cut = last_cut(path, table[unused - 1], cut, chance)[1] if unused else 0
    return (gain(whole, size, chance) + value) / 2, cuts[unused:]


def segment(total: Floats, count: Floats, hidden: int) -> tuple[float, Integers]:
    """`partition` for Gaussian noise: see `Groups` for the input."""
    return partition(total, count, hidden, None)


def _best_for_labels(sample: Sample, hidden: int) -> Supremum[Network]:
    level, n = constant_level(sample), len(sample.y)
    if level is None:
        raise ValueError("under Bernoulli noise, steps need a constant truth")
    total, count, chance = stretches(sample)
    rows = [int(row) for row in np.cumsum(count)[partition(total, count, hidden, chance)[1] - 1]]
    runs = [own_level(float(labels.sum()), len(labels), level, n) for labels in np.split(sample.y, rows)]
    steps = staircase(sample.x, rows, [height for _, height in runs])
    return Supremum(sum(value for value, _ in runs), True, sample.truth + steps.padded(hidden))


def best_steps(sample: Sample, hidden: int) -> Supremum[Network]:
    """The witness is the truth's units, then `hidden` steep ones; any that have no use have weight 0."""
    if hidden * (sample.distinct if hidden < sample.distinct - 1 else 16) > MAX_TABLE:
        raise ValueError(f"hidden = {hidden} on {sample.distinct} distinct inputs would need over 2 GiB")
    if sample.noise.binary:
        return _best_for_labels(sample, hidden)
    value, cuts = segment(sample.groups.total, sample.groups.count, hidden)
    finite_value(value)
    rows = sample.rows_before(cuts.tolist())
    totals = np.add.reduceat(sample.residual, [0, *rows])  # more precise than differences of partial sums
    means = totals / np.add.reduceat(sample.groups.count, [0, *cuts])
    steps = staircase(sample.x, rows, (sample.noise.scale * means).tolist())
    return Supremum(float(totals @ means) / 2, True, sample.truth + steps.padded(hidden))


def sup_steps(
    x: ArrayLike,
    y: ArrayLike,
    hidden: int = 2,
    noise: Noise = STANDARD_NOISE,
    *,
    truth: Network | None = None,
) -> Supremum[Network]:
    """The exact sup L_n over the truth plus a step function of x with at most `hidden` jumps.

    The truth is 0 by default. Under Bernoulli noise it must be constant.
    """
    sample = prepare(x, y, truth, noise)
    return sample.reported(best_steps(sample, whole_number("hidden", hidden, 0)))

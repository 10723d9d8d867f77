"""The gain of a run, twice the L_n of giving it its own level, from the sum S and number N of its residuals.

    Gaussian noise (`chance` is None):           S^2 / N
    labels with the true probability `chance`:   2 N KL(chance + S / N, chance)

Both are convex in (N, S) and fall as N grows, which is all that the scans rely on. Numba settles the test
for None while it compiles, so the Gaussian scans hold no trace of the labels' code.
"""

from asymptotics.numerics.jit import formula, kernel
from asymptotics.numerics.vector_math import log

Chance = float | None
LEAST_RATIO = 2.0**-50


@formula
def _deviance(excess: float, expected: float) -> float:
    """Of one label's count. Below 0, where the corner of a bound may lie, it goes on along a tangent."""
    ratio = max(1.0 + excess / expected, LEAST_RATIO)
    return (expected + excess) * log(ratio) - expected * (ratio - 1.0)


@formula
def gain(total: float, size: float, chance: Chance) -> float:
    if chance is None:
        return total * total / size
    return 2 * (_deviance(total, size * chance) + _deviance(-total, size * (1 - chance)))


@formula
def beats(total: float, size: float, record: float, chance: Chance) -> bool:
    """Whether the gain exceeds the record; for Gaussian noise, without the division."""
    if chance is None:
        return total * total > record * size
    return gain(total, size, chance) > record


@formula
def too_short(size: float, record: float, chance: float) -> bool:
    """Whether even a run of ones cannot beat the record: -log(chance) <= (1 - chance) / sqrt(chance)."""
    return (2 * size * (1 - chance)) ** 2 <= record * record * chance


@formula
def either_beats(rise: float, fall: float, size: float, record: float, chance: Chance) -> bool:
    """Whether any sum from -fall to rise beats the record."""
    if chance is None:
        return beats(max(rise, fall), size, record, chance)
    return beats(rise, size, record, chance) | beats(-fall, size, record, chance)


@kernel
def _excess_beats(excess: float, size: float, record: float, chance: float, other: float) -> bool:
    """Whether this excess of the label that has this `chance` beats the record. A shortfall does not.

    A bound spares most logarithms: the deviance is at most chi-square for this label, and at most that times
    1 + excess / expected for the other.
    """
    others = other * size
    small = excess <= others and excess**2 * (others + chance * excess) <= record * chance * others**2
    if excess <= 0 or small:
        return False
    return 2 * (_deviance(excess, chance * size) + _deviance(-excess, others)) > record


@formula
def corner_beats(rise: float, fall: float, size: float, record: float, chance: Chance) -> bool:
    """`either_beats` for one case at a time, where branches pay."""
    if chance is None:
        return either_beats(rise, fall, size, record, chance)
    other = 1 - chance
    return _excess_beats(rise, size, record, chance, other) or _excess_beats(
        fall, size, record, other, chance
    )


@formula
def any_longer_beats(rise: float, fall: float, least: float, record: float, chance: Chance) -> bool:
    """The same for any size from `least` on. A large sum of labels needs a long run."""
    if chance is None:
        return either_beats(rise, fall, least, record, chance)
    other = 1 - chance
    up = _excess_beats(rise, max(least, rise / other), record, chance, other)
    return up or _excess_beats(fall, max(least, fall / chance), record, other, chance)

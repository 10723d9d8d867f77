"""A random net of local tangents, tanh((x - c1) / s1) - tanh((x - c2) / s2), and its highest scores.

Inputs are a Poisson process of unit rate, as any sample is locally. The net's atoms are another Poisson
process, independent of the noise, in place, width and the two scales. Around any one atom the others are
again such a process, so they are drawn only when that atom is a candidate, and only near it.

An atom's centres are placed by rank among the inputs, so that a steep edge still gives its nearest point any
value. The laws of width and scale are those of the tangents' volume, roughly. They decide how near the net
comes to the class, and never whether a window is a true one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import formula, kernel, vector_kernel
from asymptotics.numerics.vector_math import exp
from asymptotics.suprema.far.levels import score_at

_WIDTH_SHIFT, _SCALE_SHIFT = 4.0, 0.2  # widths and scales have densities like (value + shift)^(-3/2)
_NARROWEST = 0.5
_WIDEST_BELL, _WIDEST_PAIR = 60.0, 12.0  # times the squared score. Wider spikes hold about 1% of the clumps
_SATURATED = 4.0  # an edge is evaluated this many scales to either side
_THINNING = 0.8  # the clumps multiply by e for each unit that the level falls, and this nearly undoes that
_TIE = 1e-9  # steep atoms can be the same function, and then a random mark decides


class Net(NamedTuple):
    density: float  # atoms for each observation
    widest: float
    one_scale: bool  # s1 = s2, as in a bell
    refinement: float = 1.0  # an atom is in the unrefined net too with chance 1 / refinement
    reach: float = 1.0  # multiplies the neighbourhood in which a candidate is compared


class Atom(NamedTuple):
    """`place` is a rank. With d the ranks between the centres, width² = d² + π² max(s1, s2)²."""

    place: float
    width: float
    distance: float
    left_scale: float
    right_scale: float


class Window(NamedTuple):
    """Rising inputs and their standardised residuals, (points,), and the residuals' partial sums."""

    x: Floats
    residuals: Floats
    sums: Floats


class Wanted(NamedTuple):
    """Which clumps to draw, by their level: z² / 2 plus the gain at their place."""

    floor: float  # none at or below this level
    sure: float = 0.0  # all above this one, and in between a share that falls with the level
    least_chance: float = 1.0


class Found(NamedTuple):
    """A clump. `chance` is that of its having been wanted, and 0 if there is none."""

    time: float
    gain: float
    chance: float
    unrefined: float  # z² / 2 of the best atom there of the unrefined net
    window: Window
    tangent: Floats  # the planted atom's


def net_for(n: float, one_scale: bool, refinement: float = 1.0) -> Net:
    """The spacing shrinks like 1 / z in each of the class's three or four dimensions."""
    squared_score = 2 * math.log(n) + 10
    density = 0.25 * squared_score**1.5 if one_scale else 0.1 * squared_score**2
    widest = min((_WIDEST_BELL if one_scale else _WIDEST_PAIR) * squared_score, n / 8)
    return Net(refinement * density, widest, one_scale, float(refinement))


@formula
def _above(value: float, shift: float) -> float:
    """Proportional to the chance of a larger value."""
    return 1 / math.sqrt(value + shift)


@formula
def _between(low: float, high: float, shift: float, uniform: float) -> float:
    """`low` and `high` are `_above` at the ends of the range."""
    return 1 / (low + uniform * (high - low)) ** 2 - shift


@formula
def _shaped(generator: Generator, net: Net, place: float, width: float) -> Atom:
    start, top, uniform = _above(0.0, _SCALE_SHIFT), width / (2 * math.pi), generator.random()
    # Unequal scales with close centres give many odd shapes, so this share of the pairs is drawn so.
    share = 0.0 if net.one_scale else 0.6 / math.sqrt(1 + width / 30)
    # The scale and the distance are width / π and width times the sine and cosine of 2 arctan(turn).
    if uniform < share:
        turn = 1 - 0.4 * (uniform / share) ** 2
    else:
        turn = _between(start, _above(top, _SCALE_SHIFT), _SCALE_SHIFT, (uniform - share) / (1 - share)) / top
    scale = max(4 * top * turn / (1 + turn * turn), 1e-6)
    distance = width * (1 - turn * turn) / (1 + turn * turn)
    if net.one_scale:
        return Atom(place, width, distance, scale, scale)
    side, shift = 2 * generator.random() - 1, _SCALE_SHIFT + 0.05 * scale
    other = max(_between(_above(0.0, shift), _above(scale, shift), shift, abs(side)), 1e-6)
    return Atom(place, width, distance, scale if side < 0 else other, other if side < 0 else scale)


@kernel
def draw_atom(generator: Generator, net: Net, place: float) -> Atom:
    ends = _above(_NARROWEST, _WIDTH_SHIFT), _above(net.widest, _WIDTH_SHIFT)
    return _shaped(generator, net, place, _between(ends[0], ends[1], _WIDTH_SHIFT, generator.random()))


@formula
def _edge(x: Floats, rank: float, scale: float) -> tuple[float, int, int]:
    """An edge's centre, and the points start:stop outside which it is saturated."""
    nearest = min(max(int(rank + 0.5), 1), len(x) - 2)
    share = min(max(2 * (rank - nearest), -1 + 1e-9), 1 - 1e-9)
    half_gap = (x[nearest + 1] - x[nearest] if share > 0 else x[nearest] - x[nearest - 1]) / 2
    centre = x[nearest] + share * min(half_gap, scale / math.sqrt(1 - share * share))
    points = 2 + int(_SATURATED * scale + 2 * math.sqrt(_SATURATED * scale))
    return centre, max(nearest - points, 0), min(nearest + points + 1, len(x))


@formula
def _tangent(x: float, left: float, left_rate: float, right: float, right_rate: float) -> float:
    first, second = exp(min(left_rate * (left - x), 300.0)), exp(min(right_rate * (right - x), 300.0))
    return (second - first) / ((1 + first) * (1 + second))


@vector_kernel
def atom_score(window: Window, atom: Atom) -> float:
    """sum e_i w_i / sqrt(sum w_i²), for the atom's tangent w."""
    x, residuals = window.x, window.residuals
    left, start, rise_end = _edge(x, atom.place - atom.distance / 2, atom.left_scale)
    right, fall_start, stop = _edge(x, atom.place + atom.distance / 2, atom.right_scale)
    if rise_end + 8 > fall_start:
        start, stop = min(start, fall_start), max(stop, rise_end)
        rise_end = fall_start = stop
    projection, mass = window.sums[fall_start] - window.sums[rise_end], float(fall_start - rise_end)
    left_rate, right_rate = 2 / atom.left_scale, 2 / atom.right_scale
    for first, last in ((start, rise_end), (fall_start, stop)):
        for i in range(np.uint64(first), np.uint64(last)):
            value = _tangent(x[i], left, left_rate, right, right_rate)
            projection += residuals[i] * value
            mass += value * value
    return projection / math.sqrt(mass) if mass > 1e-16 else 0.0


@vector_kernel
def atom_tangent(x: Floats, atom: Atom) -> Floats:
    """The atom's tangent at every input, of unit length; or zero, if it misses all of them."""
    left = _edge(x, atom.place - atom.distance / 2, atom.left_scale)[0]
    right = _edge(x, atom.place + atom.distance / 2, atom.right_scale)[0]
    values, mass = np.empty(len(x)), 0.0
    for i in range(len(x)):
        values[i] = _tangent(x[i], left, 2 / atom.left_scale, right, 2 / atom.right_scale)
        mass += values[i] * values[i]
    factor = 1 / math.sqrt(mass) if mass > 1e-16 else 0.0
    for i in range(len(x)):
        values[i] *= factor
    return values


@formula
def _radius(net: Net, atom: Atom, score: float) -> float:
    """In ranks. An atom at an angle ε scores higher with chance Q(z ε / 2), which is small beyond 6 / z."""
    scale, score = max(atom.left_scale, atom.right_scale), max(score, 3.0)
    moved = max(6 * math.sqrt(scale * atom.width) / score, 30 * atom.width / score**2)
    return net.reach * (1.5 + min(moved, 1.5 * atom.width))


@kernel
def _planted(generator: Generator, atom: Atom, score: float, points: int) -> Window:
    """A window of a sample, given the atom's score in it."""
    x, residuals, sums = np.empty(points), np.empty(points), np.empty(points + 1)
    position = 0.0
    for i in range(points):
        x[i], residuals[i] = position, generator.standard_normal()
        position += generator.standard_exponential()
    tangent = atom_tangent(x, atom)
    for i in range(points):
        score -= tangent[i] * residuals[i]
    sums[0] = 0.0
    for i in range(points):
        residuals[i] += score * tangent[i]
        sums[i + 1] = sums[i] + residuals[i]
    return Window(x, residuals, sums)


@kernel
def _compared(generator: Generator, net: Net, window: Window, atom: Atom, score: float) -> tuple[bool, float]:
    """Whether the atom is the highest, and if so the best score in the unrefined net.

    The other atoms are drawn in three growing neighbourhoods, until one scores higher.
    """
    record = atom_score(window, atom) + _TIE * generator.random()
    if record < score / 2:  # the atom missed every point
        return False, 0.0
    unrefined = score if generator.random() * net.refinement < 1 else 0.0
    root_scale = math.sqrt(max(atom.left_scale, atom.right_scale))
    scale_reach = net.reach * (1.0 + 10 * math.sqrt(atom.width) / score)
    whole = _above(_NARROWEST, _WIDTH_SHIFT) - _above(net.widest, _WIDTH_SHIFT)
    inner = inner_low = inner_high = 0.0
    for share in (0.15, 0.4, 1.0):
        radius = share * _radius(net, atom, score)
        factor = 1 + 3 * radius / (atom.width + _WIDTH_SHIFT)
        narrowest = max((atom.width + _WIDTH_SHIFT) / factor - _WIDTH_SHIFT, _NARROWEST)
        widest = min(atom.width + 3 * radius, net.widest)
        low, high = _above(narrowest, _WIDTH_SHIFT), _above(widest, _WIDTH_SHIFT)
        for _ in range(generator.poisson(net.density * 2 * radius * (low - high) / whole)):
            shift = radius * (2 * generator.random() - 1)
            width = _between(low, high, _WIDTH_SHIFT, generator.random())
            if abs(shift) < inner and inner_low < width < inner_high:
                continue
            other = _shaped(generator, net, atom.place + shift, width)
            if abs(math.sqrt(max(other.left_scale, other.right_scale)) - root_scale) > scale_reach:
                continue
            rival = abs(atom_score(window, other))
            if rival + _TIE > record and rival + _TIE * generator.random() > record:
                return False, 0.0
            if rival > unrefined and generator.random() * net.refinement < 1:
                unrefined = rival
        inner, inner_low, inner_high = radius, narrowest, widest
    return True, unrefined


@kernel
def next_window(
    generator: Generator, n: float, net: Net, time: float, gains: Floats, wanted: Wanted
) -> Found:
    """The first wanted clump after the Poisson `time`. Its place in the sample is uniform over `gains`."""
    score, most = 0.0, -np.inf
    for gain in gains:
        most = max(most, gain)
    while True:
        time += generator.standard_exponential()
        score = score_at(time / (n * net.density), score)
        if score == 0 or score * score / 2 + most <= wanted.floor:
            nothing = np.empty(0)
            return Found(time, 0.0, 0.0, 0.0, Window(nothing, nothing, nothing), nothing)
        gain = gains[int(generator.random() * len(gains))]
        level = score * score / 2 + gain
        if level <= wanted.floor:
            continue
        chance = min(max(math.exp(_THINNING * (level - wanted.sure)), wanted.least_chance), 1.0)
        if generator.random() < chance:
            atom = draw_atom(generator, net, generator.random())
            scale = max(atom.left_scale, atom.right_scale)
            half = 12 + int(atom.distance / 2 + 2 * _radius(net, atom, score) + 8 * scale)
            atom = Atom(atom.place + half, atom.width, atom.distance, atom.left_scale, atom.right_scale)
            window = _planted(generator, atom, score, 2 * half + 2)
            is_highest, unrefined = _compared(generator, net, window, atom, score)
            if is_highest:
                return Found(time, gain, chance, unrefined**2 / 2, window, atom_tangent(window.x, atom))

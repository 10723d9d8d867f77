"""The search along the ridge ar = r of ARMA(1,1), on which every model is white noise.

Scores at r = tanh t have correlation sech(t - t'), so peaks are evenly spread in t until 1 - |r| is about
1 / n. Beyond lies one more family: as r and ar tend to ±1 with v fixed, the series gains a random constant,
or alternating, mean. Both coefficients are scanned on such a grid, and every promising peak is climbed.
"""

import math
from functools import lru_cache

import numpy as np

from asymptotics.numerics.brent import (
    BEST,
    BEST_VALUE,
    STATE_SIZE,
    TRIAL,
    is_promising,
    propose,
    record,
    start,
)
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, kernel, vector_kernel
from asymptotics.suprema.arma.likelihood import WORK_SIZE, Sums, accumulate, log_ratio_from_sums, sums_of

LARGEST_AR = 1 - 2.0**-53
_FINE_STEP, _COARSE_STEP = 0.2, 1.0
_LAST_ROOT, _LAST_AR = 13.0, 17.5  # in t; the ends of the range follow


def _grid(fine_until: float, last: float, end: float) -> Floats:
    fine = np.arange(0, fine_until, _FINE_STEP)
    half = np.tanh(np.concatenate([fine, np.arange(fine_until, last, _COARSE_STEP)]))
    half = np.append(half[half < end], end)
    return np.concatenate([-half[:0:-1], half])


@lru_cache(maxsize=64)
def grids(n: int, bound: float) -> tuple[Floats, Floats]:
    """The rising grids of roots and of ar."""
    edge = math.log(2 * n) / 2  # where 1 - r = 1 / n
    return _grid(edge + 1, _LAST_ROOT, bound), _grid(edge + 2, _LAST_AR, LARGEST_AR)


@kernel
def _tolerance(coefficient: float, n: float) -> float:
    """A small share of a peak's width, but no less than the spacing of floats."""
    room = 1 - coefficient * coefficient
    return max(1e-5 * min(room, math.sqrt(room / n)), 2.0**-53)


@vector_kernel
def _best_ar(
    sums: Sums, root: float, n: float, squares: float, ars: Floats, values: Floats, state: Floats
) -> tuple[float, float]:
    """The greatest L_n at this root, and its ar. `values` and `state` are working space."""
    for i in range(len(ars)):
        values[i] = log_ratio_from_sums(sums, root, ars[i], n, squares)
    best, ar = -math.inf, 0.0
    for i in range(len(ars)):
        if values[i] > best:
            best, ar = values[i], ars[i]
    for i in range(1, len(ars) - 1):
        if values[i - 1] <= values[i] >= values[i + 1] and is_promising(values, i, best):
            start(state, ars, values, i)
            while propose(state, _tolerance(state[BEST], n)):
                record(state, log_ratio_from_sums(sums, root, state[TRIAL], n, squares))
            if state[BEST_VALUE] > best:
                best, ar = state[BEST_VALUE], state[BEST]
    return best, ar


@kernel
def maximise(y: Floats, squares: float, roots: Floats, ars: Floats) -> tuple[float, float]:
    """The best root and ar. `squares` is |y|^2 if sigma is profiled, and 0 if it is known."""
    n, work, trial = float(len(y)), np.empty(WORK_SIZE), np.empty(1)
    profile, values = np.empty(len(roots)), np.empty(len(ars))
    outer, inner = np.empty(STATE_SIZE), np.empty(STATE_SIZE)
    best = best_root = best_ar = 0.0

    accumulate(y, roots, work)
    for j in range(len(roots)):
        profile[j], ar = _best_ar(sums_of(work, j), roots[j], n, squares, ars, values, inner)
        if profile[j] > best:
            best, best_root, best_ar = profile[j], roots[j], ar

    for j in range(len(roots)):
        if is_promising(profile, j, best):
            start(outer, roots, profile, j)
            while propose(outer, 10 * _tolerance(outer[BEST], n)):
                trial[0] = outer[TRIAL]
                accumulate(y, trial, work)
                value, ar = _best_ar(sums_of(work, any_int(0)), trial[0], n, squares, ars, values, inner)
                record(outer, value)
                if value > best:
                    best, best_root, best_ar = value, trial[0], ar
    return best_root, best_ar

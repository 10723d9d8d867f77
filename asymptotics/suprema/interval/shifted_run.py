"""The best interval for labels against any truth s, by branch and bound over the interval's height t:

    sup L_n = max over t, and over runs, of the run's sum of l_i(t) = log r(y_i | s_i + t) / r(y_i | s_i).

For one t that is a largest sum of consecutive terms. Each l_i is concave, so its tangent at the middle of a
range of t bounds it, and a sum of tangents is largest at an end of the range. The bound's error is of second
order in the range's width, and the halves of a range need only the rows where it left room for a record.
"""

import heapq
import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel
from asymptotics.numerics.vector_math import exp, log
from asymptotics.suprema.sample import Sample
from asymptotics.suprema.scans.labels import certain_output, group_edges

TOLERANCE = 1e-10  # relative to 1 + L_n
MOST_RANGES = 5000  # about a hundred are usual


class Shifted(NamedTuple):
    """L_n of adding `height` to the truth on rows start:stop."""

    value: float
    start: int
    stop: int
    height: float


@kernel
def _terms(y: Floats, output: Floats, height: float) -> tuple[Floats, Floats]:
    """Each label's log-likelihood at output + height, and its derivative."""
    values, slopes = np.empty(len(y)), np.empty(len(y))
    for i in range(len(y)):
        sign = 2 * y[i] - 1
        margin = sign * (output[i] + height)
        small = exp(-abs(margin))
        values[i] = min(margin, 0.0) - log(1.0 + small)
        slopes[i] = sign * (small if margin > 0 else 1.0) / (1.0 + small)
    return values, slopes


@kernel
def _reach(values: Floats, slopes: Floats, radius: float, record: float, step: int) -> tuple[float, int, int]:
    """Along the terms, forwards or backwards as `step` is 1 or -1: the bound on any run's sum, how far
    runs that may beat the record reach, and where the best run of the `values` themselves ends."""
    low = middle = high = bound = best = 0.0
    reach = end = 0
    first = 0 if step > 0 else len(values) - 1
    for k in range(len(values)):
        i = np.uint64(first + step * k)
        low = max(low + (values[i] - radius * slopes[i]), 0.0)
        high = max(high + (values[i] + radius * slopes[i]), 0.0)
        middle = max(middle + values[i], 0.0)
        if max(low, high) > record:
            bound, reach = max(bound, low, high), k + 1
            if middle > best:
                best, end = middle, k + 1
    return bound, reach, end


def _best_height(y: Floats, output: Floats, height: float, limit: float) -> tuple[float, float]:
    """(sup of a run's log-likelihood, its height), by Newton's method within a shrinking bracket."""
    if y.min() == y.max():
        return 0.0, limit if y[0] else -limit
    low, high = -limit, limit
    for _ in range(200):
        values, slopes = _terms(y, output, height)
        score, wrong = float(slopes.sum()), np.abs(slopes)
        step = score / max(float(np.sum(wrong * (1 - wrong))), 1e-300)
        if score * step < 1e-14:
            break
        low, high = (height, high) if score > 0 else (low, height)
        height = height + step if low < height + step < high else low / 2 + high / 2
    return float(values.sum()), height


def best_shifted_run(sample: Sample) -> tuple[Shifted, bool]:
    """The best run, and whether the search proved it so."""
    y, output, edges = sample.y, sample.true_output, group_edges(sample)
    null = _terms(y, output, 0.0)[0]
    limit = float(np.abs(output).max()) + certain_output(len(y))
    if not limit < 1e9:
        raise ValueError("the truth's output is too large for labels: it must stay within 1e9")
    least = 2 / math.sqrt(len(y))
    heights = [0.0, *np.geomspace(least, limit, math.ceil(math.log(limit / least, 3)) + 1).tolist()]
    ranges = [pair for low, high in pairwise(heights) for pair in ((low, high), (-high, -low))]
    pending = sorted((-math.inf, abs(low + high), low, high, 0, sample.distinct) for low, high in ranges)
    best, solved = Shifted(0.0, 0, len(y), 0.0), set()
    for _ in range(MOST_RANGES):
        record = best.value + TOLERANCE * (1 + best.value)
        if not pending or -pending[0][0] <= record:
            return best, True
        *_, low, high, first, last = heapq.heappop(pending)
        middle, radius, rows = (low + high) / 2, (high - low) / 2, slice(edges[first], edges[last])
        values, slopes = _terms(y[rows], output[rows], middle)
        values -= null[rows]
        if len(values) > last - first:
            values, slopes = (np.add.reduceat(v, edges[first:last] - rows.start) for v in (values, slopes))
        bound, reach, end = _reach(values, slopes, radius, record, 1)
        if not reach:
            continue
        left = reach - _reach(values[:reach], slopes[:reach], radius, record, -1)[1]
        left = min(left, reach - 1)  # the two directions round differently
        for half in ((low, middle), (middle, high)):
            heapq.heappush(pending, (-bound, 0.0, *half, first + left, first + reach))
        if end > left:
            sums = np.cumsum(values[left:end][::-1])
            start, stop = int(edges[first + end - 1 - sums.argmax()]), int(edges[first + end])
            if sums.max() > 0.8 * best.value and (start, stop) not in solved:
                solved.add((start, stop))
                fitted, height = _best_height(y[start:stop], output[start:stop], middle, limit)
                best = max(best, Shifted(fitted - float(null[start:stop].sum()), start, stop, height))
    return best, False

"""The best single cut of a stream, exactly: sup L_n = max over t of S_t^2 / 2t + (S_n - S_t)^2 / 2(n - t).

One pass encloses each block's partial sums in a parallelogram. The gain is convex in (t, S_t), so the corners
bound it, and blocks are drawn again in the order of their bounds until none can beat the record.
"""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel
from asymptotics.suprema.scans.gains import gain
from asymptotics.suprema.scans.pyramid import Path, empty_path, thickness, trace
from asymptotics.suprema.scans.stream import HELD, NormalStream
from asymptotics.suprema.steps import segment, tabulate
from asymptotics.suprema.steps.recursion import last_cut


@kernel
def _enclose(total: Floats, count: Floats, path: Path) -> tuple[float, float, float]:
    """A block's sum, and how far below and above their chord its partial sums lie."""
    trace(total, count, (0, len(total)), 0.0, path, 0)
    below, above = thickness(path, 0, len(total))
    return path.total[len(total)], below, above


@kernel
def _best_cut(
    total: Floats, count: Floats, before: tuple[float, float], n: float, mean: float
) -> tuple[float, int]:
    """The best centred gain of a cut before one of a block's points. `before` is (t, S_t) at its start."""
    path = empty_path(len(total))
    path.size[0], path.total[0] = before
    trace(total, count, (0, len(total) - 1), mean, path, 0)
    path.size[-1], path.total[-1] = n, 0.0
    return last_cut(path, tabulate(path, np.int64(1), None)[0], len(total), None)  # type: ignore[arg-type]


def _one_cut(stream: NormalStream) -> tuple[float, list[int]]:
    n, ones, path = stream.n, np.ones(stream.block), empty_path(stream.block)
    sums, below, above = np.array([_enclose(stream[k], ones, path) for k in range(stream.blocks)]).T
    size = np.minimum(np.arange(stream.blocks + 1.0) * stream.block, n)
    whole = float(sums.sum())
    centred = np.append(0.0, sums.cumsum()) - whole / n * size
    bounds = np.full(stream.blocks, np.inf)  # a corner at t = 0 or n bounds nothing
    bounds[1:-1] = np.max(
        [
            (centred[end] + off[1:-1]) ** 2 * n / (size[end] * (n - size[end]))
            for end in (slice(1, -2), slice(2, -1))
            for off in (below, above)
        ],
        axis=0,
    )
    best, cut = 0.0, 0
    for k in np.argsort(-bounds, kind="stable").tolist():
        if bounds[k] <= best:
            break
        value, where = _best_cut(stream[k], ones, (size[k], centred[k]), float(n), whole / n)
        if value > best:
            best, cut = value, k * stream.block + where
    return (gain(whole, float(n), None) + best) / 2, [cut] if cut else []


def segment_stream(stream: NormalStream, hidden: int) -> tuple[float, list[int]]:
    """(sup L_n, the cuts), as `segment` gives on the whole sample, which it holds unless `hidden` is 1."""
    if hidden == 1 and stream.blocks > 1:
        return _one_cut(stream)
    value, cuts = segment(stream.read(0, stream.n), np.ones(stream.n), hidden)
    return value, cuts.tolist()


def segment_noise(n: int, generator: np.random.Generator, hidden: int) -> float:
    """The value of `segment_stream`, without the cost of saving states where nothing is drawn again."""
    if hidden == 1 and n > HELD:
        return _one_cut(NormalStream(n, generator))[0]
    return segment(generator.standard_normal(n), np.ones(n), hidden)[0]


def segment_memory(n: int, hidden: int) -> int:
    """Peak bytes of `segment_noise`: measured, and rounded up."""
    if hidden == 1 and n > HELD:
        return 2**24 + n // 100
    return (48 + 8 * (hidden if hidden < n - 1 else 0)) * n

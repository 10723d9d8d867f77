"""The interval's sup L_n on a stream, exactly, in about a tenth of a byte a point.

Overlapping windows are searched as they pass, which settles every run of up to OVERLAP points. Each leaves a
coarse outline behind, and the same branch and bound over that outline names the few leaves to draw again.
"""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.suprema.interval import LEAF, Grain, Run, improve, narrow, revisit, scan
from asymptotics.suprema.scans.pyramid import Path, build_pyramid
from asymptotics.suprema.scans.stream import HELD, NormalStream

LEVEL = 5  # the level of a window's pyramid that is kept
COARSE = LEAF << LEVEL  # points in a leaf of the outline; a stream's block is a multiple of it
OVERLAP = 4 * COARSE  # on noise, longer runs can hardly gain from the thickness of their end leaves


def _survey(stream: NormalStream) -> tuple[Run, Path, Floats]:
    """The one pass over the stream: the best run within a window, the outline, and its leaves' thickness."""
    leaves = np.empty((-(-stream.n // COARSE), 2))
    outline = Path(np.minimum(np.arange(len(leaves) + 1.0) * COARSE, stream.n), np.zeros(len(leaves) + 1))
    ones, window = np.ones(OVERLAP + stream.block), np.empty(0)
    best = 0.0, 0, stream.n
    for index in range(stream.blocks):
        tail = window[-OVERLAP:]
        window, origin = np.concatenate([tail, stream[index]]), index * stream.block - len(tail)
        found, fine, pyramid = improve(window, ones[: len(window)], best[0], None)
        if found[0] > best[0]:
            best = found[0], origin + found[1], origin + found[2]
        rows = slice(pyramid.offset[LEVEL] + len(tail) // COARSE, pyramid.offset[LEVEL + 1])
        first = index * stream.block // COARSE
        last = first + rows.stop - rows.start
        leaves[first:last, 0], leaves[first:last, 1] = pyramid.below[rows], pyramid.above[rows]
        outline.total[first + 1 : last + 1] = outline.total[origin // COARSE] + fine.total[pyramid.last[rows]]
    return best, outline, leaves


def scan_stream(stream: NormalStream) -> tuple[float, int, int]:
    """(sup L_n, start, stop), as `scan` gives on the whole sample."""
    if stream.blocks == 1:
        return scan(stream[0], np.ones(stream.n))
    best, outline, leaves = _survey(stream)
    pyramid = build_pyramid(outline, 1, leaves)
    grain = Grain(stream.n, COARSE, OVERLAP + 1)
    best, pairs = narrow(outline, pyramid, grain, best, None)
    both, ones, slots = np.empty(2 * COARSE), np.ones(2 * COARSE), np.arange(2)
    for pair in pairs.reshape(-1, 2):
        for slot, leaf in enumerate(pair.tolist()):
            residuals = stream.read(leaf * COARSE, min((leaf + 1) * COARSE, stream.n))
            both[slot * COARSE :][: len(residuals)] = residuals
        best = revisit(both, ones, slots, outline, pyramid, pair, grain, best, None)
    return best[0] / 2, best[1], best[2]


def scan_memory(n: int) -> int:
    """Peak bytes of `scan_stream` on noise: measured, and rounded up."""
    return 28 * n if n <= HELD else 2**24 + n // 6

"""The test for change points, beside ruptures' segmentation alone."""

from functools import partial

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.selection.steps import StepLadder
from benchmarks.peers.searches import ruptures
from benchmarks.tables import Options, Rows, number
from benchmarks.timing import timed

_LONGEST_FOR_PEER = 10_000  # its time is quadratic in n


def _fit(size: int, x: Floats, y: Floats) -> float:
    """L_n for truth 0 and sigma 1, as the peer gives it."""
    fitted = StepLadder(x, y).fitted(size).model(x)
    return float(fitted @ fitted) / 2


def beside_ruptures(options: Options) -> Rows:
    """Equally spaced steps of 2 σ. A fit is the exact segmentation at the true size, from the raw series, and
    a draw is one of that size's test. The lead is our L_n less that of ruptures, which has no test."""
    yield "n, change points", "our fit, ms", "one draw, ms", "ruptures, ms", "lead", "times faster"
    generator = np.random.default_rng(options.seed)
    _fit(2, np.arange(50.0), generator.standard_normal(50))  # loads the kernels
    for n, size in ((1000, 3), (10_000, 3), (10_000, 30), (100_000, 3), (100_000, 30)):
        x = np.arange(float(n))
        y = 2 * (x * (size + 1) // n % 2) + generator.standard_normal(n)
        null = StepLadder(x, y).null(size)
        null.draw(generator)
        ours = timed(partial(_fit, size), x, y)
        draw = timed(lambda null: null.draw(generator).evidence, null)
        beside = ["", "", ""]
        if n <= _LONGEST_FOR_PEER:
            theirs = ruptures(size).measure(x, y)
            lead = round(ours.value - theirs.value, 3) + 0.0
            beside = [*map(number, (1e3 * theirs.seconds, lead, theirs.seconds / ours.seconds))]
        yield f"{n:,}, {size}", number(1e3 * ours.seconds), number(1e3 * draw.seconds), *beside

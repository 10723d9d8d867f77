"""A stream gives the value and the fit of the whole sample, wherever the best run or cut falls."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asymptotics.suprema.interval import scan
from asymptotics.suprema.interval.streaming import COARSE, OVERLAP, scan_stream
from asymptotics.suprema.scans.stream import NormalStream, zoom
from asymptotics.suprema.steps import segment
from asymptotics.suprema.steps.streaming import segment_stream

seeded = settings(max_examples=150, derandomize=True, deadline=None)


class Shifted(NormalStream):
    """Noise plus a signal, which puts the maximum where a test wants it."""

    def __init__(self, signal, seed, block):
        super().__init__(len(signal), np.random.default_rng(seed), block)
        self.signal = signal
        self.whole = signal + np.random.default_rng(seed).standard_normal(len(signal))

    def _draw(self, index, generator):
        return super()._draw(index, generator) + self.signal[index * self.block :][: self.block]


def box(n, start, stop, height):
    signal = np.zeros(n)
    signal[start:stop] = height
    return signal


def assert_same_run(stream):
    value, *ends = scan(stream.whole, np.ones(stream.n))
    assert scan_stream(stream) == (pytest.approx(value, rel=1e-11), *ends)


@seeded
@given(st.integers(1, 40_000), st.integers(1, 9), st.integers(0, 2**32), st.sampled_from([0, 6, -9, 40]))
def test_the_streamed_interval_is_the_held_one(n, leaves, seed, strength):
    start, stop = np.sort(np.random.default_rng(seed + 1).choice(n + 1, 2, replace=False))
    assert_same_run(Shifted(box(n, start, stop, strength / np.sqrt(stop - start)), seed, leaves * COARSE))


@pytest.mark.parametrize("length", [1, OVERLAP - 1, OVERLAP, OVERLAP + 1, OVERLAP + 2, OVERLAP + COARSE + 2])
def test_runs_at_the_edges_of_blocks(length):
    block = 8 * COARSE
    n = 2 * block + 1
    for stop in (length, block - 1, block, block + 1, block + 2, n - 1, n):
        assert_same_run(Shifted(box(n, stop - length, stop, 20.0), stop, block))


def test_a_long_run_is_the_best_of_all_runs():
    stream = Shifted(box(7000, 700, 6400, 0.2), 3, COARSE)
    sums = np.append(0, stream.whole.cumsum())
    best = max(np.max((sums[k:] - sums[:-k]) ** 2) / (2 * k) for k in range(1, 7001))
    value, start, stop = scan_stream(stream)
    assert value == pytest.approx(best, rel=1e-11)
    assert stop - start > OVERLAP


@seeded
@given(st.integers(2, 3000), st.integers(1, 200), st.integers(0, 2**32), st.sampled_from([0, 0, 0.2, -20]))
def test_the_streamed_cut_is_the_best_of_all_cuts(n, block, seed, height):
    stream = Shifted(box(n, 0, seed % n, height), seed, block)
    sums, t = stream.whole.cumsum(), np.arange(1, n)
    values = (sums[:-1] ** 2 / t + (sums[-1] - sums[:-1]) ** 2 / (n - t)) / 2
    value, cuts = segment_stream(stream, 1)
    assert (value, cuts) == (pytest.approx(values.max(), rel=1e-11), [values.argmax() + 1])
    assert value == pytest.approx(segment(stream.whole, np.ones(n), 1)[0], rel=1e-11)


def test_redrawing_leaves_the_generator_where_one_draw_would():
    streamed, held = np.random.default_rng(5), np.random.default_rng(5)
    stream, whole = NormalStream(1000, streamed, 64), held.standard_normal(1000)
    assert np.array_equal(stream.read(0, 1000), whole)
    assert np.array_equal(stream.read(63, 129), whole[63:129])
    assert streamed.random() == held.random()


@pytest.mark.parametrize(
    ("edges", "window"),
    [
        ([5000, 5003], (4800, 5203)),
        ([15_000, 45_000], (5000, 25_000)),
        ([0, 20_000, 50_000], (10_000, 30_000)),
        ([0, 49_990, 50_000], (49_790, 50_000)),
    ],
)
def test_a_zoom_is_a_window_of_the_whole_fit(edges, window):
    stream = Shifted(np.zeros(50_000), 1, COARSE)
    stream.read(0, stream.n)
    fit = np.zeros(stream.n)
    for start, stop in pairwise(edges):
        fit[start:stop] = stream.whole[start:stop].mean()
    found = zoom(stream, 1.0, edges, 3.0)
    assert found.first == window[0]
    assert np.array_equal(found.residuals, 3 * stream.whole[slice(*window)])
    assert found.fitted == pytest.approx(3 * fit[slice(*window)])

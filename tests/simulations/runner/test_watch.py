"""A user's function that ignores its generator, hangs or crashes."""

import logging
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor, Executor, Future

import numpy as np
import pytest

import analysis
from simulations import Study, sweep
from simulations.runner import Execution, Job, watch


def run(function, out, **design):
    return sweep(Study(function, **{"n": [10, 100, 1000], "replicates": 6} | design), out, 1, progress=False)


@pytest.mark.parametrize(("draws", "warning"), [(0, "drew nothing"), (1, "have the same value")])
def test_a_seed_of_its_own_is_flagged_and_decides_no_law(draws, warning, tmp_path, caplog):
    def seeded(n, generator, settings):
        generator.random(draws)
        return np.random.default_rng(0).standard_normal(n).max() ** 2 + 5 * np.log(n)

    fit = analysis.fit_growth(run(seeded, tmp_path, n="10..1e4:7"))
    assert warning in caplog.text
    assert not fit.decisive and "same value" in fit.advice


def test_a_spawned_or_derived_generator_is_not_flagged(tmp_path, caplog):
    run(lambda n, generator, settings: generator.spawn(1)[0].random(), tmp_path / "spawned")
    run(lambda n, g, settings: np.random.default_rng(g.integers(2**62)).random(), tmp_path / "derived")
    assert not caplog.text


def test_a_hang_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "HANG_SECONDS", 0.5)
    said, calls, named = [], [], threading.Event()

    def stuck(n, generator, settings):
        calls.append(n)
        return generator.random() + (len(calls) == 4 and named.wait(20))

    monkeypatch.setattr(
        logging.getLogger("simulations"),
        "warning",
        lambda text, *parts: (said.append(text % parts), named.set()),
    )
    run(stuck, tmp_path, n=10)
    assert ":stuck at n = 10, replicate 3 has run for" in said[0]


def test_a_dead_process_is_named_by_its_chunk():
    class Dead(Executor):
        def submit(self, *arguments):
            (future := Future()).set_exception(BrokenExecutor("Gone."))
            return future

    with pytest.raises(OSError, match=r"died with m.py:f at n = 50, replicate 7 in flight"):
        list(Execution([Job(print, 50, b"", np.arange(7, 9), name="m.py:f")], Dead(), 1))


# Replicate 1 holds the GIL for a while, and replicate 2 reads address 0.
CRASHING = """
import ctypes, resource, numpy
from simulations import runner

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
runner.watch.HANG_SECONDS, runner.watch.GRACE_SECONDS = 0.3, 0.0
steps = iter([lambda: 0, lambda: ctypes.PyDLL(None).sleep(1), lambda: ctypes.string_at(0)])

def f(n, generator):
    return runner.Outcome(generator.random() + next(steps)(), False, {})

with runner.threads(1) as pool:
    list(runner.Execution([runner.Job(f, 50, b"", numpy.arange(3), name="m.py:f", own=True)], pool, 1))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it calls libc")
def test_a_hang_that_holds_the_gil_and_a_segfault_are_named():
    done = subprocess.run([sys.executable, "-c", CRASHING], capture_output=True, text=True, timeout=60)
    hang, _, crash = done.stderr.partition("Segmentation fault")
    assert "m.py:f at n = 50, replicate 1" in hang and "m.py:f at n = 50, replicate 2" in crash

"""A first `select` or `verify` compiles in two processes."""

import runpy
import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.core.compiler import Flags
from numba.core.targetconfig import TargetConfig

from asymptotics.mixtures.growth import grown
from asymptotics.mixtures.problem import Problem
from asymptotics.numerics import kernel_cache
from asymptotics.selection import late_kernels
from simulations.runner.second_process import second_process
from simulations.selecting.procedure import LATE_KERNELS


def test_it_starts_once_and_only_if_something_is_compiled_and_ends_with_the_block(monkeypatch):
    started, popen = [], subprocess.Popen

    def sleeper(command, **options):
        started.append((command[-2:], popen([sys.executable, "-c", "import time; time.sleep(99)"])))
        return started[-1][1]

    monkeypatch.setattr(subprocess, "Popen", sleeper)
    with second_process("module", "argument", 1):
        assert numba.njit(lambda: 0)() == 0
    with second_process("module", "argument", 2):
        assert not started
        assert numba.njit(lambda: 1)() + numba.njit(lambda: 2)() == 3
        ((command, process),) = started
        assert command == ["module", "argument"] and process.poll() is None
    assert process.returncode is not None


def test_a_process_that_cannot_start_stops_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    with second_process("module", "argument", 2):
        assert numba.njit(lambda: 1)() == 1


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize("kind", late_kernels.BY_KIND)
def test_it_compiles_without_an_error_which_nobody_would_see(kind, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", kind])
    assert kind in runpy.run_module(LATE_KERNELS, run_name="__main__")["BY_KIND"]


def test_splits_are_compiled_for_the_types_that_growth_has():
    problem = Problem(np.random.default_rng(0).normal(size=(30, 2)))
    fits = problem.fits()
    next(fits), next(fits)
    types = tuple(map(numba.typeof, late_kernels.split_arguments()))
    assert types in [signature[:4] for signature in grown.signatures]


def test_the_quick_copy_of_the_compilers_flags_is_numbas_own():
    kernel_cache._hasten_flags()
    flags = Flags()
    flags.fastmath, flags.no_cpython_wrapper = {"contract"}, True
    assert list(flags.values().items()) == list(TargetConfig.values(flags).items())
    assert flags != Flags()

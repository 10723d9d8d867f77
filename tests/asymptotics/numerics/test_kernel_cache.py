"""Real processes on one cache. They are forked, which spares each the second that Numba takes to start."""

import importlib
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
import pytest

from asymptotics.networks import likelihood
from asymptotics.numerics import jit, kernel_cache, kernel_linking, kernel_lock

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs a safe fork"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]

KERNELS = """
from math import sin
from typing import NamedTuple
from asymptotics.numerics.jit import allocating, borrowing, kernel

class Forward(NamedTuple):
    a: float
    b: int

class Backward(NamedTuple):
    b: float
    a: int

Forward.__name__ = Backward.__name__ = "Pair"  # as if from two modules

@kernel
def double(x):
    return 2 * x

@kernel
def first(pair):
    return float(pair.a)

@kernel
def both(one, other):
    return first(one), first(other)

@allocating
def successor(x):
    return x + 1

@borrowing
def borrower(x):
    return successor(x[0])

@kernel
def long(x):
    if x < 0:
        raise ValueError("negative")
    for _ in range(2):
        x = {}
    return x

@kernel
def short(x):
    return long(x) + 1

@kernel
def left(x):
    return short(x)

@kernel
def right(x):
    return -long(x)
""".format("sin(1 + " * 160 + "x" + ")" * 160)


class Run(NamedTuple):
    value: Any
    compiled: int
    warnings: list[str]


class Processes:
    def __init__(self, folder):
        self.folder, self.context, self.started = folder, multiprocessing.get_context("fork"), []
        (folder / "tiny.py").write_text(KERNELS)

    def _work(self, task, prepare, results):
        sys.path.insert(0, str(self.folder))
        numba.config.CACHE_DIR, tempfile.tempdir = str(self.folder / "cache"), str(self.folder)
        kernel_cache._warned = False
        kernel_lock._lock_file.cache_clear()
        logging.getLogger("asymptotics").addHandler(log := BufferingHandler(100))
        prepare()
        tiny = importlib.import_module("tiny")
        value = task(tiny)
        # An imported kernel may have been compiled before the fork.
        own = [each for each in vars(tiny).values() if hasattr(each, "stats") and each.__module__ == "tiny"]
        own += [vars(each)["callee"] for each in own if "callee" in vars(each)]
        compiled = sum(len(each.stats.cache_misses) for each in own)
        results.send(Run(value, compiled, [record.getMessage() for record in log.buffer]))

    def start(self, task, prepare=lambda: None):
        """Returns a function that waits for the result."""
        receiver, sender = self.context.Pipe(duplex=False)
        self.started.append(self.context.Process(target=self._work, args=(task, prepare, sender)))
        self.started[-1].start()
        sender.close()
        return lambda: receiver.recv() if receiver.poll(60) else pytest.fail("the process hangs")

    def run(self, task, prepare=lambda: None):
        return self.start(task, prepare)()

    def files(self):
        return sorted(path for path in (self.folder / "cache").rglob("*") if path.is_file())


@pytest.fixture(scope="module", autouse=True)
def started_numba():
    numba.njit(lambda x: x)(0)


@pytest.fixture
def processes(tmp_path):
    yield (processes := Processes(tmp_path))
    for process in processes.started:
        process.kill()
        process.join()


def doubles(tiny):
    return tiny.double(3), tiny.double(1.25)


def test_two_signatures_written_at_once_keep_their_own_code(processes):
    """This order leaves Numba's own cache with one process's index and the other's code."""
    ready, written, finished = processes.context.Barrier(2), *(processes.context.Event() for _ in range(2))
    replace = os.replace

    def early(*paths):
        os.replace = replace
        ready.wait(30), replace(*paths), written.set(), finished.wait(30)

    def late(*paths):
        os.replace = replace
        ready.wait(30), written.wait(30), replace(*paths)

    one = processes.start(lambda tiny: tiny.double(3), lambda: setattr(os, "replace", early))
    other = processes.start(lambda tiny: tiny.double(1.25), lambda: setattr(os, "replace", late))
    assert other().value == 2.5
    finished.set()
    assert one().value == 6 and written.is_set()
    assert processes.run(lambda tiny: doubles(tiny)[::-1]) == ((2.5, 6), 0, [])
    assert processes.run(lambda tiny: tiny.double(1.25)) == (2.5, 0, [])


def test_kernels_from_two_processes_do_not_share_a_symbol(processes):
    """Numba's symbols know a NamedTuple only by its bare name and its members' types."""
    processes.run(lambda tiny: tiny.both(tiny.Forward(1.0, 2), tiny.Forward(1.0, 2)))
    processes.run(lambda tiny: tiny.both(tiny.Backward(1.0, 2), tiny.Backward(1.0, 2)))
    mixed = processes.run(lambda tiny: tiny.both(tiny.Forward(1.0, 2), tiny.Backward(1.0, 2)))
    assert mixed == ((1.0, 2.0), 1, [])


def test_fresh_and_loaded_kernels_round_alike(processes):
    """The sum in `assess` rounds differently once it has been optimised again within a caller."""
    caller = "@vector_kernel\ndef caller(binary, x, state):\n    return assess(binary, x[0], x[1], state)\n"
    (processes.folder / "tiny.py").write_text(Path(likelihood.__file__).read_text(encoding="utf-8") + caller)

    def sums(tiny):
        draw = np.random.default_rng(0).random
        return [
            tiny.caller(binary, draw((2, n)), draw((3, n))) for n in range(100) for binary in (False, True)
        ]

    fresh, loaded = processes.run(sums), processes.run(sums)
    assert fresh.value == loaded.value and fresh.compiled and not loaded.compiled


def test_a_long_callee_is_compiled_once_for_all_its_callers(processes):
    def both_sides(tiny):
        value = tiny.long.py_func(0.5)
        with pytest.raises(ValueError, match="negative"):
            tiny.left(-1.0)
        short = tiny.short
        plain = numba.njit(lambda x: short(x))
        return np.allclose([tiny.left(0.5), tiny.right(0.5), plain(0.5)], [value + 1, -value, value + 1])

    def sum_and_copies(tiny):
        total = round(tiny.left(0.5) + tiny.right(0.5), 9)
        return total, sum("tiny" in name for name in kernel_linking._loaded)

    assert processes.run(lambda tiny: tiny.left(0.5)).compiled == 3
    assert processes.run(both_sides) == (True, 1, [])
    for path in processes.files():
        if ".long_" in path.name or ".short_" in path.name:
            path.unlink()
    assert processes.run(sum_and_copies) == ((1.0, 1), 0, [])  # a caller's file holds all that it needs


def garble(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda one, other: (b"", other[: len(other) // 2]), id="emptied and truncated"),
        pytest.param(lambda one, other: (garble(one), garble(other)), id="garbled"),
        pytest.param(lambda one, other: (other, one), id="swapped"),
    ],
)
def test_damaged_files_are_replaced(processes, damage):
    processes.run(doubles)
    files = processes.files()
    for path, content in zip(files, damage(*(path.read_bytes() for path in files)), strict=True):
        path.write_bytes(content)
    assert [processes.run(doubles) for _ in range(2)] == [((6, 2.5), 2, []), ((6, 2.5), 0, [])]


def test_files_that_can_be_neither_read_nor_replaced_are_bypassed(processes):
    processes.run(doubles)
    for path in processes.files():
        path.unlink(), path.mkdir()  # permissions would not stop root
    value, compiled, (warning,) = processes.run(doubles)
    assert (value, compiled) == ((6, 2.5), 2) and "NUMBA_CACHE_DIR" in warning


def test_a_write_that_runs_out_of_room_leaves_nothing_behind(processes):
    def limit_files():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    value, _, (warning,) = processes.run(doubles, limit_files)
    assert value == (6, 2.5) and "NUMBA_CACHE_DIR" in warning and not processes.files()


def test_another_processor_has_files_of_its_own(processes):
    def other_host():
        numba.core.codegen.CPUCodegen.magic_tuple = lambda self: ("another", "processor")

    assert [processes.run(doubles, host).compiled for host in (lambda: None, other_host)] == [2, 2]
    assert processes.run(doubles).compiled == 0


def test_an_edit_removes_only_its_own_modules_old_files(processes):
    processes.run(doubles)
    folder = processes.files()[0].parent
    (folder / "tiny.renamed_0123456789ab-7.py311.nbi").touch()
    kept = {folder / name for name in ("tiny.cpython-311.pyc", "other.double_0123456789ab-7.py311.nbi")}
    for path in kept:
        path.touch()
    (processes.folder / "tiny.py").write_text(KERNELS.replace("2 * x", "10 * x"))
    assert processes.run(doubles).value == (30, 12.5)
    assert kept < set(processes.files()) and len(processes.files()) == 4


@pytest.mark.parametrize("fate", ["finishes", "is killed", "stalls"])
def test_a_process_waits_for_another_that_compiles_the_same_kernel(processes, fate):
    writing, waiting, resumed = (processes.context.Event() for _ in range(3))
    replace, sleep = os.replace, kernel_lock.time.sleep

    def pause_before_writing():
        os.replace = lambda *paths: (writing.set(), resumed.wait(60), replace(*paths))

    def report_waiting():
        kernel_lock.time.sleep = lambda seconds: (waiting.set(), sleep(seconds))
        kernel_lock.patience = 0.1 if fate == "stalls" else 600

    first = processes.start(lambda tiny: tiny.double(3), pause_before_writing)
    assert writing.wait(60)
    second = processes.start(lambda tiny: tiny.double(3), report_waiting)
    assert waiting.wait(60)
    if fate == "finishes":
        resumed.set(), first()
    elif fate == "is killed":
        os.kill(processes.started[0].pid, signal.SIGKILL)
    assert second() == (6, int(fate != "finishes"), [])


def test_the_cache_works_without_locks(processes):
    def no_locks():
        sys.modules["fcntl"] = None

    assert [processes.run(doubles, no_locks)[1:] for _ in range(2)] == [(2, []), (0, [])]


def rename_linking():
    """As if Numba no longer called the method that ours overrides."""
    del kernel_linking.CalleeLibrary._finalize_final_module
    kernel_linking._can_link.cache_clear()


LATER_NUMBAS = {
    "moves a class": lambda: delattr(numba.core.caching, "CompileResultCacheImpl"),
    "calls a new method": lambda: setattr(numba.core.caching.NullCache, "prepare", lambda self: None),
    "passes a new argument": lambda: setattr(
        numba.core.caching.NullCache, "load_overload", lambda self, signature, context, flags=None: None
    ),
    "stores code otherwise": lambda: delattr(numba.core.compiler.CompileResult, "_reduce"),
    "links code otherwise": rename_linking,
    "counts functions otherwise": lambda: setattr(
        numba.core.bytecode.FunctionIdentity, "_unique_ids", iter(range(10**6, 10**7))
    ),
}


@pytest.mark.parametrize("change", LATER_NUMBAS)
def test_a_later_numba_gets_no_cache_and_one_warning(processes, change):
    def prepare():
        importlib.import_module("asymptotics.numerics.kernel_symbols")
        kernel_cache._check_methods.cache_clear()
        LATER_NUMBAS[change]()

    value, _, (warning,) = processes.run(lambda tiny: (*doubles(tiny), tiny.borrower(np.ones(1))), prepare)
    assert value == (6, 2.5, 2.0) and f"Numba {numba.__version__}" in warning and not processes.files()


def test_kernels_count_references_where_numba_has_no_option_against_it(processes):
    def remove_option():
        for owner in numba.core.cpu.CPUTargetOptions.__mro__:
            if "_nrt" in vars(owner):
                del owner._nrt
        jit._numba_knows.cache_clear()

    def borrow(tiny):
        return tiny.borrower(np.ones(1)), "_nrt" in tiny.borrower.targetoptions

    assert processes.run(borrow) == ((2.0, True), 2, [])
    assert processes.run(borrow, remove_option) == ((2.0, False), 2, [])


def test_a_kernel_can_be_pickled(processes):
    assert processes.run(lambda tiny: pickle.loads(pickle.dumps(tiny.double))(3)).value == 6


def test_closures_keep_their_own_values():
    def adding(amount):
        return jit.kernel(lambda x: x + amount)

    assert [adding(amount)(1) for amount in (1, 2)] == [2, 3]

"""What a new process costs, in wall time."""

import os
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.tables import Options, Rows, number
from benchmarks.timing import stopwatch

REPEATS = 3
_COMMAND = [sys.executable, "-c", "from simulations.cli import main; main()"]
_SAMPLE = "import numpy as np, asymptotics as asy; x, y = np.random.default_rng(0).normal(size=(2, 100)); "
FIRST_CALLS = (
    "sup_interval(x, y)",
    "sup_steps(x, y)",
    "sup_bell(x, y)",
    "sup_network(x, y)",
    "sup_hartigan(y)",
    "sup_arma(y)",
    "SplitMixture(2).fit(x[:, None])",
    "ConicMLPRegressor().fit(x[:, None], y)",
)
SELECTED = {"mixture": [], "network": ["--target", "y"]}


def _environment() -> dict[str, str]:
    """With Python's bytecode cached, as it is after an installation."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def _seconds(command: list[str], environment: dict[str, str]) -> float:
    with stopwatch() as elapsed:
        subprocess.run(command, env=environment, check=True, capture_output=True)
    return elapsed.wall


def _quickest(command: list[str]) -> float:
    return min(_seconds(command, _environment()) for _ in range(REPEATS))


def startup(options: Options) -> Rows:
    """Wall seconds of a new process, the quickest of three, with kernels and bytecode cached. Calls have
    100 rows. The last row is the floor under an estimator's first call."""
    yield "process", "seconds"
    seconds = _quickest([*_COMMAND, "--help"])
    yield "`asymptotics --help`", number(seconds, 2)
    for call in filter(options.wants, FIRST_CALLS):
        seconds = _quickest([sys.executable, "-c", f"{_SAMPLE}asy.{call}"])
        yield f"`{call.split('(')[0]}`", f"{seconds:.2f}"
    floor = "import sklearn.base, numba; numba.njit(lambda: 0)()"
    yield "scikit-learn and Numba alone", f"{_quickest([sys.executable, '-c', floor]):.2f}"


def first_select(options: Options) -> Rows:
    """Wall seconds of `asymptotics select` on 200 rows, in a new process. Compilation is the first run,
    with no kernel cached, less the second. With several workers, as by default, two processes compile."""
    yield "model", "workers", "first run", "second run", "compilation"
    table = np.random.default_rng(0).standard_normal((200, 2)) + np.repeat([[0.0], [3.0]], 100, axis=0)
    for model, workers in product(filter(options.wants, SELECTED), "21"):
        with TemporaryDirectory() as folder:
            data, environment = (
                f"{folder}/data.csv",
                _environment() | {"NUMBA_CACHE_DIR": f"{folder}/kernels"},
            )
            np.savetxt(data, table, delimiter=",", header="x,y", comments="")
            command = [*_COMMAND, "select", data, "--workers", workers, *SELECTED[model]]
            first, second = (_seconds(command, environment) for _ in range(2))
        yield model, workers, number(first), number(second), number(first - second)


def first_verify(options: Options) -> Rows:
    """Wall seconds of `asymptotics verify` with no kernel cached. Compilation ends when a sweep starts."""
    yield "stage", "seconds"
    with TemporaryDirectory() as folder, stopwatch() as whole:
        out, environment = Path(folder, "out"), _environment() | {"NUMBA_CACHE_DIR": f"{folder}/kernels"}
        command, quiet = [*_COMMAND, "verify", "--out", str(out)], subprocess.DEVNULL
        process = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
        with process, stopwatch() as compilation:
            while process.poll() is None and not any(out.glob("sweeps/*")):
                time.sleep(0.1)
        if process.returncode:
            raise RuntimeError(f"asymptotics verify ended with status {process.returncode}")
    yield "compilation", number(compilation.wall)
    yield "the whole run", number(whole.wall)

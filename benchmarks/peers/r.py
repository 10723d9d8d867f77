"""Programs in R, on one thread. Each finds its data in the matrix `rows`."""

import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from asymptotics.numerics.checks import Floats
from benchmarks.timing import ABSENT, Timing

_READ = 'rows <- matrix(readBin("rows", "double", file.size("rows") / 8), ncol = {columns}, byrow = TRUE)\n'
# R's clock ticks in milliseconds, so quick calls are repeated. They also run once before, to be compiled.
_TIMED = """
suppressMessages(library({package})); set.seed(0)
{setup}
run <- function() {{ set.seed({seed}); {expression} }}
cpu <- function() sum(proc.time()[1:2])
for (round in 1:2) {{
    start <- cpu(); calls <- 0
    repeat {{ value <- run(); calls <- calls + 1; if (cpu() - start > 0.05) break }}
    if (cpu() - start > 0.3) break
}}
cat((cpu() - start) / calls, if (is.null(value) || is.na(value)) NaN else value)
"""


@cache
def has_package(name: str) -> bool:
    command = ["Rscript", "-e", f"library({name})"]
    return bool(shutil.which("Rscript")) and subprocess.run(command, capture_output=True).returncode == 0


def run(program: str, rows: Floats) -> str:
    with tempfile.TemporaryDirectory() as folder:
        rows.tofile(Path(folder, "rows"))
        Path(folder, "peer.R").write_text(_READ.format(columns=rows.shape[1]) + program)
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return subprocess.check_output(["Rscript", "peer.R"], cwd=folder, env=one_thread, text=True)


def timed_in_r(package: str, setup: str, expression: str, rows: Floats, seed: int = 0) -> Timing:
    """The time and the value of an expression. R's start-up and `setup` are not timed."""
    if not has_package(package):
        return ABSENT
    program = _TIMED.format(package=package, setup=setup, expression=expression, seed=seed)
    return Timing(*map(float, run(program, rows).split()))

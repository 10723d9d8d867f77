"""Compile or load a preset's kernels before it runs, so that no progress bar stalls for them later."""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from simulations.runner import Job, compute, threads
from simulations.sweeps.study import Study
from simulations.verifying.verification import preset_studies

SIZE = 100


def compile_kernels(studies: Iterable[Study]) -> None:
    with threads(1) as pool:  # in this thread, the compiler would hold up or swallow Ctrl-C
        for study in studies:
            for model in study.models.values():
                pool.submit(
                    compute, Job(model.replicate, SIZE, b"warm-up", np.arange(1), name=model.name)
                ).result()


@contextmanager
def second_process(preset: str) -> Iterator[None]:
    """Numba compiles on one core. A second process starts from the last study, and shares the disk cache."""
    command = [sys.executable, "-P", "-m", __name__, preset]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


if __name__ == "__main__":
    compile_kernels(reversed(preset_studies(sys.argv[1]).values()))

"""Compile or load a preset's kernels before it runs, so that no progress bar stalls for them later."""

import sys
from collections.abc import Iterable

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


if __name__ == "__main__":  # the second process starts from the last study
    compile_kernels(reversed(preset_studies(sys.argv[1]).values()))

"""The data that the benchmarks run on."""

import io
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.datasets import load_iris, load_wine

from asymptotics.numerics.checks import Floats
from benchmarks.peers.r import has_package, run

KINDS = ("noise", "ties", "clumps", "signal")


class Sample(NamedTuple):
    x: Floats  # (n, inputs), in no order
    y: Floats

    @property
    def labels(self) -> Floats:
        return (self.y > 0).astype(float)


def regression(kind: str, n: int, generator: Generator, inputs: int = 1) -> Sample:
    x, y = generator.uniform(-1, 1, (n, inputs)), generator.standard_normal(n)
    if kind == "ties":
        x, y = x.round(2), y.round()
    elif kind == "clumps":  # five, of widths from 0.1 down to 1e-9
        clump = generator.integers(5, size=(n, 1))
        x = 0.4 * (clump - 2) + x * 0.1 * 0.01**clump
    elif kind == "signal":
        y += 10 * np.sin(2 * x[:, 0]) + 5 * x[:, -1] ** 2
    return Sample(x, y)


def overlapping(n: int, d: int, size: int, generator: Generator) -> Floats:
    """Unequal weights, random covariances of mean variance 1, and means about four units apart."""
    labels = generator.choice(size, n, p=generator.dirichlet(np.full(size, 3.0)))
    means = generator.standard_normal((size, d)) * 4 / np.sqrt(2 * d) * size ** (1 / (2 * d))
    x = np.empty((n, d))
    for k in range(size):
        root = generator.standard_normal((2 * d, d)) / np.sqrt(2 * d)
        x[labels == k] = means[k] + generator.standard_normal((np.sum(labels == k), 2 * d)) @ root
    return x


def cloud(kind: str, n: int, generator: Generator, d: int = 2) -> Floats:
    """Rows for a mixture: one Gaussian, the same rounded, five clumps, or four overlapping groups."""
    if kind == "clumps":
        return regression(kind, n, generator, d).x
    if kind == "signal":
        return overlapping(n, d, 4, generator)
    x = generator.standard_normal((n, d))
    return x.round(1) if kind == "ties" else x


def real_data(name: str, folder: Path | None) -> Floats | None:
    """iris, wine, faithful or galaxies. The last two come from `folder` or R, and are otherwise None."""
    if name in ("iris", "wine"):
        return (load_iris if name == "iris" else load_wine)().data
    if folder and (folder / f"{name}.csv").is_file():
        return np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1, ndmin=2)
    if not has_package("MASS"):
        return None
    text = run(f"library(MASS); write.table({name}, row.names = FALSE, col.names = FALSE)", np.zeros((1, 1)))
    return np.loadtxt(io.StringIO(text), ndmin=2)

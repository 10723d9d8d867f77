"""Whether the hot loops compile to vector instructions.

Numba shows no assembly for a kernel that it loaded from its cache, so a new process compiles them afresh.
"""

import os
import re
from importlib import import_module
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np

import asymptotics as asy
from benchmarks.tables import Options, Rows

HOT_LOOPS = {
    "numerics.linalg": ("row_dot", "normal_equations"),
    "networks.passes": ("combine",),
    "networks.tanh": ("activate_tanh", "tanh_derivative"),
    "networks.likelihood": ("assess",),
    "suprema.bell.grid": ("_filter", "_best_scores"),
    "suprema.hartigan": ("_weight_derivatives", "_profile"),
    "suprema.arma.likelihood": ("accumulate",),
    "mixtures.families.gaussian.e_step": ("log_densities", "accumulate"),
    "mixtures.tiles": ("normalise",),
}
_X86 = re.compile(r"^\s*v?(?:add|sub|mul|div|fn?m(?:add|sub)\d+)p[sd]\s.*%([xyz])mm\d+", re.MULTILINE)
_ARM = re.compile(r"^\s*f(?:add|sub|mul|div|mla|mls)(?:\.2d\s|\s+v\d+\.2d)", re.MULTILINE)
_BITS = {"x": 128, "y": 256, "z": 512}


def packed_widths(assembly: str) -> list[int]:
    """The bits of each instruction that does floating-point arithmetic on a vector."""
    return [_BITS[register] for register in _X86.findall(assembly)] + [128] * len(_ARM.findall(assembly))


def _assembly(kernel: Any) -> str:
    """A kernel that only other kernels have called has no assembly of its own yet."""
    for signature in kernel.callee.signatures:
        kernel.compile(signature)
    return "".join(kernel.inspect_asm().values())


def _compile_and_inspect() -> dict[str, list[int]]:
    x, y = np.random.default_rng(0).standard_normal((2, 200))
    asy.sup_network(x, y), asy.sup_hartigan(y), asy.sup_arma(y), asy.SplitMixture().fit(x[:, None])
    return {
        f"{module}.{name}": packed_widths(_assembly(getattr(import_module(f"asymptotics.{module}"), name)))
        for module, names in HOT_LOOPS.items()
        for name in names
    }


def vectors(options: Options) -> Rows:
    """Floating-point arithmetic on vectors in each hot kernel's assembly, by Numba's `inspect_asm`."""
    yield "kernel", "vector instructions", "widest, bits"
    with (
        TemporaryDirectory() as empty,
        patch.dict(os.environ, NUMBA_CACHE_DIR=empty),
        get_context("spawn").Pool(1) as pool,
    ):
        found = pool.apply(_compile_and_inspect)
    for name, widths in found.items():
        yield f"`{name}`", len(widths), max(widths, default="")

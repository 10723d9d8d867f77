"""Keeps kernels that were compiled by different processes from running each other's code.

This rests on Numba's private names. `kernel_cache` stores only code for which `is_isolated` holds.
"""

import itertools
import os
import secrets
from typing import Any

from numba.core.bytecode import FunctionIdentity

_LOWEST_SERIAL = 10**15


def _start_serials_at_random() -> None:
    """Numba tells functions of one name apart by a serial number, which every process would count from 1.

    A symbol omits a closure's values and a class's module, so unlike functions could share one.
    """
    FunctionIdentity._unique_ids = itertools.count(_LOWEST_SERIAL + secrets.randbelow(8 * _LOWEST_SERIAL))


_start_serials_at_random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_serials_at_random)


def is_isolated(compiled: Any) -> bool:
    """Whether Numba heeded the serial numbers, and linked the kernel as `kernel_linking` asks."""
    return hasattr(compiled.library, "links") and compiled.fndesc.uid >= _LOWEST_SERIAL

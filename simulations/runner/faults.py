"""Faults of the machine. They say nothing about a sample: they stop a run, and the replicate stays to do."""

import pickle
import traceback
import zlib
from concurrent.futures import BrokenExecutor
from zipfile import BadZipFile

_KINDS = (
    *(MemoryError, OSError, ImportError, SystemError, BrokenExecutor),
    *(EOFError, pickle.PickleError, BadZipFile, zlib.error),  # a damaged file
)
# A damaged cache can raise an error of any type, so these are known by where they arise.
_LOADERS = ("numba.core.", "llvmlite.", "pickle.")
_NAMES = (
    "MemoryError|OSError|ImportError|SystemError|Broken(?:Process|Thread)Pool|EOFError|(?:Unp|P)icklingError"
    "|BadZipFile|(?:Typing|Lowering|Internal)Error|RuntimeError(?=: (?:LLVM|can't start new thread))"
)
STORED_FAULT = rf"(?:ModelError: [^:]*: )?(?:{_NAMES}): "
"""Matches the `error` of a row in which an earlier version stored such a fault."""


def is_machine_fault(error: BaseException) -> bool:
    """Whether it is one, or was raised `from` one."""
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__))
    return (
        isinstance(error, _KINDS)
        or (isinstance(error, RuntimeError) and str(error) == "can't start new thread")
        or any(f"{module}.".startswith(_LOADERS) for module in modules)
        or (error.__cause__ not in (None, error) and is_machine_fault(error.__cause__))  # type: ignore[arg-type]
    )

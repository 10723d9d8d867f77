"""Keeps kernels that were compiled by different processes from running each other's code.

This rests on Numba's private names. `kernel_cache` stores only code for which `is_isolated` holds.
"""

import itertools
import os
import secrets
from contextlib import suppress
from typing import Any

from llvmlite.binding import Linkage
from numba.core.bytecode import FunctionIdentity
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_LOWEST_SERIAL = 10**15


def _start_serials_at_random() -> None:
    """Numba tells functions of one name apart by a serial number, which every process would count from 1.

    A symbol omits a closure's values and a class's module, so unlike functions could share one.
    """
    FunctionIdentity._unique_ids = itertools.count(_LOWEST_SERIAL + secrets.randbelow(8 * _LOWEST_SERIAL))


_start_serials_at_random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_serials_at_random)


class _IsolatedLibrary(JITCodeLibrary):
    """Machine code that calls its own copies of its callees.

    Numba optimises a callee again within each caller, which can reorder its sums. The copies share a symbol,
    and the first to be loaded would serve all. The last digits would then depend on what had run before.
    """

    copies: set[str] | None = None

    def _link_copies_as(self, linkage: Linkage) -> None:
        for function in self.get_defined_functions():
            if function.name in (self.copies or ()):
                function.linkage = linkage

    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        functions = self.get_defined_functions()
        self.copies = {function.name for function in functions if function.linkage == Linkage.linkonce_odr}
        self._link_copies_as(Linkage.internal)

    def finalize(self) -> None:
        super().finalize()
        self._link_copies_as(Linkage.linkonce_odr)  # the machine code is made; a caller may merge them again


class IsolatingCompiler(Compiler):
    def define_pipelines(self) -> Any:
        with suppress(AttributeError, TypeError):  # Numba then makes its own library
            library = _IsolatedLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
            library.enable_object_caching()
            self.state.library = library
        return super().define_pipelines()


def is_isolated(compiled: Any) -> bool:
    """Whether Numba heeded both of the measures above."""
    return getattr(compiled.library, "copies", None) is not None and compiled.fndesc.uid >= _LOWEST_SERIAL

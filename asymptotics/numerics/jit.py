"""The package's way to Numba: serial kernels that release the GIL and are cached on disk."""

import hashlib
import re
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba.core import types
from numba.extending import overload_method

from asymptotics.numerics.kernel_cache import cached_kernel, callee_options

Function = TypeVar("Function", bound=Callable[..., Any])
Kind = TypeVar("Kind", bound=type)

# Numba compiles a callee once more for each literal that it is passed. These hide the literal.
any_int, any_bool = cast(type[int], np.int64), cast(type[bool], np.bool_)

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_PRIVATE_OPTIONS = ("_nrt", "no_cfunc_wrapper")  # they only save time
_REORDERED = {"reassoc", "contract", "nsz"}
_PACKAGE = Path(__file__).parents[1]
_OWN_IMPORT = re.compile(r"^ *from asymptotics\.([\w.]+) import", re.MULTILINE)
_IMPLEMENTED = re.compile(r'^IMPLEMENTED_IN = "asymptotics\.([\w.]+)"', re.MULTILINE)


@cache
def _read(path: Path) -> tuple[str, list[str], list[str]]:
    """A module's text, the modules that it imports, and the packages that implement it."""
    text = path.read_text(encoding="utf-8")
    return text, _OWN_IMPORT.findall(text), _IMPLEMENTED.findall(text)


@cache
def source_digest(path: Path) -> str:
    """Digest of a module and of all that it imports from this package, directly or not.

    Numba's cache watches only a kernel's own file, and would miss an edit to a formula that it calls.
    Kernels therefore reach other modules only through `from asymptotics.module import name`, or through
    an `interface`, whose module names the package of its classes in `IMPLEMENTED_IN`.
    """
    texts: dict[Path, str] = {}
    pending = [path]
    while pending:
        current = pending.pop()
        if current not in texts and current.is_file():
            texts[current], imported, implementing = _read(current)
            for name in imported:
                place = _PACKAGE.joinpath(*name.split("."))
                pending += [place.with_suffix(".py"), place / "__init__.py"]
            for name in implementing:
                pending += sorted(_PACKAGE.joinpath(*name.split(".")).rglob("*.py"))
    return hashlib.sha256("".join(texts.values()).encode()).hexdigest()[:12]


@cache
def _numba_knows(option: str) -> bool:
    try:
        from numba.core.cpu import CPUTargetOptions
    except ImportError:
        return False
    return hasattr(CPUTargetOptions, option)


def _options(**options: Any) -> dict[str, Any]:
    options |= _OPTIONS
    return {
        name: value for name, value in options.items() if name not in _PRIVATE_OPTIONS or _numba_knows(name)
    }


def _compile(function: Function, **options: Any) -> Function:
    digest = source_digest(Path(function.__code__.co_filename))
    function.__qualname__ += "_" + digest
    return cast(Function, cached_kernel(function, digest, _options(**options)))


def kernel(function: Function) -> Function:
    """Compile with IEEE arithmetic, in the order written."""
    return _compile(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """Compile with sums that may be reordered and fused, which reductions need in order to vectorise."""
    return _compile(function, fastmath=_REORDERED)


def formula(function: Function) -> Function:
    """Compile a small scalar function that is always inlined, so that loops around it can vectorise."""
    return _compile(function, fastmath={"contract"}, forceinline=True)


def borrowing(function: Function) -> Function:
    """A `kernel` that counts no references, which on small samples cost more than the sums of EM.

    It works on its caller's arrays, and can neither allocate an array nor return one. The setting, Numba's
    private `_nrt`, passes to its callees unless they are marked `allocating`. With a Numba that lacks it,
    this is a plain `kernel`.
    """
    return _compile(function, fastmath=False, _nrt=False)


def borrowing_vector(function: Function) -> Function:
    """A `vector_kernel` that borrows, and is written out in each caller."""
    return _compile(function, fastmath=_REORDERED, _nrt=False, forceinline=True)


def borrowing_sums(function: Function) -> Function:
    """A `vector_kernel` that borrows, and is too long to be written out in each caller."""
    return _compile(function, fastmath=_REORDERED, _nrt=False)


def allocating(function: Function) -> Function:
    """A kernel that a borrowing one may call. It must return no array, which nobody would free."""
    return _compile(function, fastmath=False, _nrt=True)


def pasted(function: Function) -> Function:
    """Compiled as a part of its caller, which spares a call with many arguments."""
    return _compile(function, fastmath=False, inline="always")


def interface(protocol: Kind) -> Kind:
    """Lets kernels call the protocol's methods on any NamedTuple that defines them.

    The method is chosen when its caller is compiled, by the tuple's class, so the call costs nothing and can
    be cached. It counts references if its caller does.
    """

    options: dict[str, Any] = {"strict": False, "jit_options": callee_options(_options(fastmath=False))}

    def register(name: str, member: Callable[..., Any]) -> None:
        @overload_method(types.BaseNamedTuple, name, **options)
        @wraps(member)  # Numba takes the arguments from this signature
        def method_of(self: Any, *arguments: Any) -> Any:
            return vars(self.instance_class).get(name)

    for name, member in vars(protocol).items():
        if callable(member) and not name.startswith("_"):
            register(name, member)
    return protocol

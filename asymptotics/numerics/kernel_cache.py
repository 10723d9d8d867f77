"""A disk cache in place of Numba's, whose index can point at the wrong code if two processes write it.

It rests on Numba's private names. Whatever fails here, the kernel is compiled as if there were no cache.
"""

import gc
import inspect
import logging
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

import llvmlite
import numba
import numpy as np

from asymptotics.numerics.kernel_files import KernelFile, remove_outdated
from asymptotics.numerics.kernel_lock import compiling

_VERSIONS = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__)
_warned = False


@contextmanager
def _or_no_cache() -> Iterator[None]:
    global _warned
    try:
        yield
    except Exception as error:
        if not _warned:
            _warned = True
            logging.getLogger("asymptotics").warning(
                "Compiled kernels cannot be cached, so every run compiles them. %s (%s: %s)",
                "Set NUMBA_CACHE_DIR to a folder with room that can be written."
                if isinstance(error, OSError)
                else f"The cache does not work with Numba {numba.__version__}.",
                type(error).__name__,
                error,
            )


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Python would search all that the compiler keeps for garbage, again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and max(thresholds[0], 200_000))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@cache
def _hasten_flags() -> None:
    """Numba compares its compiler flags by a slow copy of them, which took a sixth of the time to compile."""
    with suppress(ImportError, AttributeError):
        from numba.core.compiler import Flags

        kind: Any = Flags
        defaults, trial = {name: option.default for name, option in kind.options.items()}, kind()
        trial.nrt = True
        if trial.values() == defaults | trial._values:
            kind.values = lambda flags: defaults | flags._values


def _describe(kind: Any) -> str:
    """A type or a tuple of types, alike in every process. Numba's own name omits a class's module."""
    if not isinstance(kind, tuple | numba.types.BaseTuple):
        return str(kind)
    owner = getattr(kind, "instance_class", tuple)
    members = [_describe(member) for member in cast(Any, kind)]
    return f"{owner.__module__}.{owner.__qualname__}{getattr(owner, '_fields', '')}({', '.join(members)})"


class _Cache:
    """One kernel's files, behind the methods that Numba's dispatcher calls."""

    def __init__(self, dispatcher: Any, digest: str) -> None:
        from numba.core.caching import CompileResultCacheImpl
        from numba.core.compiler_lock import global_compiler_lock

        function = dispatcher.py_func
        try:
            self._format = CompileResultCacheImpl(function)
        except RuntimeError as error:
            raise OSError("no folder for them can be written") from error
        self.cache_path = self._format.locator.get_cache_path()
        self._module, self._digest = Path(function.__code__.co_filename).stem, digest
        self._dispatcher, self._compile = dispatcher, dispatcher.compile
        self._compiler_lock = global_compiler_lock
        options = {
            name: sorted(v) if isinstance(v, set) else v for name, v in dispatcher.targetoptions.items()
        }
        source = function.__module__, self._format.filename_base, self._format.locator.get_source_stamp()
        self._key = source, function.__code__.co_code, options, _VERSIONS

    def _file(self, signature: Any) -> KernelFile:
        processor = self._dispatcher.targetctx.codegen().magic_tuple()
        key = repr((self._key, processor, _describe(signature)))
        return KernelFile(Path(self.cache_path), self._format.filename_base, key)

    def compile_in_turn(self, signature: Any) -> Any:
        """Numba looks in the cache before it compiles, and so finds what was written during the wait."""
        with self._compiler_lock, _rare_collections(), ExitStack() as held:
            with _or_no_cache():
                # Where files cannot be written, a wait would bring nothing.
                if signature not in self._dispatcher.overloads and not _warned:
                    path = self._file(signature).path
                    if not os.path.exists(path):
                        held.enter_context(compiling(path))
            _hasten_flags()
            return self._compile(signature)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with _or_no_cache():
            context.refresh()
            if (content := self._file(signature).read()) is not None:
                stored_signature, parts, links = pickle.loads(content)
                if stored_signature == signature:
                    return self._rebuilt(context, parts, links)
        return None

    def _rebuilt(self, context: Any, parts: Any, links: Any) -> Any:
        from asymptotics.numerics.kernel_linking import CalleeLibrary, load_callees

        if self._dispatcher.targetoptions.get("no_cpython_wrapper"):
            callee = self._format.rebuild(context, parts)
            return callee._replace(library=CalleeLibrary.restored(callee.library, links))
        load_callees(context.codegen(), links)
        return self._format.rebuild(context, parts)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with _or_no_cache():
            from numba.core.serialize import dumps

            from asymptotics.numerics.kernel_symbols import is_isolated

            if not is_isolated(compiled):
                raise NotImplementedError("its symbols could clash with those of another process")
            if self._format.check_cachable(compiled):
                remove_outdated(Path(self.cache_path), self._module, self._digest)
                stored = signature, self._format.reduce(compiled), compiled.library.links
                self._file(signature).write(dumps(stored))

    def flush(self) -> None:
        """Numba calls this from `recompile`."""
        for path in Path(self.cache_path).glob(f"{self._format.filename_base}.*.kernel"):
            path.unlink(missing_ok=True)


@cache
def _check_methods(replaced: Any) -> None:
    """Raise unless `_Cache` answers every call that Numba could make of the cache that it replaces."""
    for name, method in inspect.getmembers(replaced, inspect.isfunction):
        if not name.startswith("_") and name not in ("enable", "disable"):  # the dispatcher calls neither
            inspect.signature(getattr(_Cache, name)).bind(*inspect.signature(method).parameters)


def _with_cache(dispatcher: Any, digest: str) -> Any:
    with _or_no_cache():
        _check_methods(dispatcher._cache.__class__)
        ours = _Cache(dispatcher, digest)
        dispatcher._cache, dispatcher.compile = ours, ours.compile_in_turn
    return dispatcher


def callee_options(options: dict[str, Any]) -> dict[str, Any]:
    """For a function that only kernels call."""
    with _or_no_cache():
        from asymptotics.numerics.kernel_linking import CalleeCompiler

        return options | {"pipeline_class": CalleeCompiler, "no_cpython_wrapper": True}
    return options


@cache
def _entry_class() -> Any:
    from numba.core.registry import CPUDispatcher

    class Entry(CPUDispatcher):
        """What Python calls. A kernel that names it gets its twin, which needs no wrapper or machine code."""

        new_callee: Callable[[], Any]

        @cached_property
        def callee(self) -> Any:
            return self.new_callee()

        @property
        def _numba_type_(self) -> Any:
            return numba.typeof(self.callee)

        def _reduce_class(self) -> Any:
            return CPUDispatcher  # pickle cannot find this class

    return Entry


def cached_kernel(function: Callable[..., Any], digest: str, options: dict[str, Any]) -> Any:
    """`numba.njit`, with the cache where it can be had. `digest` is that of the function's sources."""
    # No key could tell apart the values in a closure, or the versions of a function that has no file.
    has_key = not function.__closure__ and os.path.isfile(function.__code__.co_filename)
    if has_key and not getattr(numba.config, "DISABLE_JIT", False):
        with _or_no_cache():
            from asymptotics.numerics import kernel_symbols  # noqa: F401  (it sets the serial numbers)
            from asymptotics.numerics.kernel_linking import EntryCompiler

            target = options | {"nopython": True}
            entry = _entry_class()(function, targetoptions=target, pipeline_class=EntryCompiler)
            entry.new_callee = lambda: _with_cache(numba.njit(**callee_options(options))(function), digest)
            return _with_cache(entry, digest)
    return numba.njit(**options)(function)


def compile_as_callee(function: Any, *arguments: Any) -> None:
    """Compile a kernel as other kernels will call it, for arguments of these types."""
    function.callee.compile(tuple(map(numba.typeof, arguments)))

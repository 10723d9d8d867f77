"""Compiles each long kernel once, however many others call it.

Numba would optimise it again within each caller, and in each caller's caller, and make machine code of all
the copies. This rests on Numba's private names, and leaves the work to Numba if a small trial fails.
"""

from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from llvmlite import ir
from llvmlite.binding import Linkage, parse_assembly, parse_bitcode
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_MOST_INLINED = 300  # instructions: LLVM would hardly inline a longer function
_FUNCTION, _ENVIRONMENT = "_ZN5numba", "_ZN08NumbaEnv"  # how Numba's symbols begin

_loaded: dict[str, Any] = {}  # the long callees in this process, by symbol


class Compiled(NamedTuple):
    machine_code: bytes
    bitcode: bytes


class Links(NamedTuple):
    """What the cache has to keep beside Numba's own record of a kernel."""

    long: dict[str, Compiled]  # by symbol, each after those that it calls; a long callee ends its own list
    short: bytes | None = None  # the bitcode of a short callee, which is optimised again within each caller


class _Library(JITCodeLibrary):
    """Calls its long callees by their symbols, and has copies of the short ones."""

    links: Links

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()
        self._long: dict[str, Compiled] = {}
        self._callees: set[Any] = set()

    def add_linking_library(self, library: Any) -> None:
        if not isinstance(library, CalleeLibrary):
            super().add_linking_library(library)
        elif library not in self._callees:
            self._callees.add(library)
            self._long |= library.links.long
            super().add_linking_library(_ShortPart(library))

    def _optimize_functions(self, module: Any) -> None:
        """As Numba's, which also builds a pipeline of passes for each mere declaration."""
        try:
            module.data_layout = self._codegen._data_layout
            for function in module.functions:
                if not function.is_declaration:
                    passes, builder = self._codegen._function_pass_manager()
                    passes.run(function, builder)
        except (AttributeError, TypeError):  # an older Numba has another kind of pass manager
            super()._optimize_functions(module)

    def _verify_declare_only_symbols(self) -> None:
        for function in self._final_module.functions:
            if function.is_declaration and function.name.startswith(_FUNCTION):
                assert function.name in self._long, f"{function.name} is not linked"

    def _hide_copies(self) -> None:
        """Optimising a callee again can reorder its sums, so that its copies may differ in the last digits.

        If they shared a symbol, the first to be loaded would serve all.
        """
        for function in self.get_defined_functions():
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal


class EntryLibrary(_Library):
    """A kernel that Python calls."""

    def _finalize_final_module(self) -> None:
        self._hide_copies()
        self.links = Links({symbol: code._replace(bitcode=b"") for symbol, code in self._long.items()})
        load_callees(self.codegen, self.links)
        super()._finalize_final_module()


def load_callees(codegen: Any, links: Links) -> None:
    """Their machine code has to be in the process before their caller's."""
    for symbol, code in links.long.items():
        if symbol not in _loaded:
            stored = symbol, "object", (code.machine_code, parse_assembly("").as_bitcode())
            _loaded[symbol] = codegen.unserialize_library(stored)


class CalleeLibrary(_Library):
    """A kernel that another calls. All that Numba loads of it are the variables for its environments."""

    def _finalize_final_module(self) -> None:
        module = self._final_module
        self._finalize_dynamic_globals()
        self._verify_declare_only_symbols()
        own = [function for function in self.get_defined_functions() if function.linkage == Linkage.external]
        if len(own) == 1 and _is_long(own[0]):
            self._hide_copies()
            bitcode = module.as_bitcode()
            code = Compiled(self._codegen._tm.emit_object(module), bitcode)
            self.links = Links(self._long | {own[0].name: code})
        else:
            for function in own:
                function.linkage = Linkage.linkonce_odr
            self.links = Links(self._long, module.as_bitcode())
        variables = self.create_ir_module(self.name)
        for name in (each.name for each in module.global_variables if each.name.startswith(_ENVIRONMENT)):
            ir.GlobalVariable(variables, ir.IntType(8).as_pointer(), name).linkage = "common"
            variables.globals[name].initializer = ir.IntType(8).as_pointer()(None)
        self._final_module = parse_assembly(str(variables))
        super()._finalize_final_module()

    def _get_module_for_linking(self) -> Any:
        """The whole tree, for a caller that Numba compiles in its own way."""
        module = _ShortPart(self)._get_module_for_linking()
        for code in self.links.long.values():
            module.link_in(parse_bitcode(code.bitcode))
        for symbol in self.links.long:
            module.get_function(symbol).linkage = Linkage.linkonce_odr
        return module

    def serialize_using_object_code(self) -> Any:
        return self.serialize_using_bitcode()

    @classmethod
    def restored(cls, loaded: Any, links: Links) -> "CalleeLibrary":
        library = cls(loaded.codegen, loaded.name)
        library._final_module, library._finalized, library.links = loaded._final_module, True, links
        return library


class _ShortPart:
    """Stands for a callee's library when one of ours links it."""

    def __init__(self, callee: CalleeLibrary) -> None:
        self._callee = callee

    def __getattr__(self, name: str) -> Any:
        return getattr(self._callee, name)

    def _get_module_for_linking(self) -> Any:
        short = self._callee.links.short
        return parse_bitcode(short) if short else self._callee._final_module.clone()


def _is_long(function: Any) -> bool:
    if any(b"alwaysinline" in attributes for attributes in function.attributes):
        return False
    instructions = (each for block in function.blocks for each in block.instructions)
    return next(islice(instructions, _MOST_INLINED, None), None) is not None


@cache
def _can_link(codegen: Any) -> bool:
    """Try it on an entry that calls a short function, which calls a long one."""
    long, short = f"@{_FUNCTION}_long(i8* %p)", f"@{_FUNCTION}_short(i8* %p)"
    stores = "store volatile i8 0, i8* %p " * _MOST_INLINED
    chain = (
        (CalleeLibrary, f"define void {long} {{ {stores} ret void }}"),
        (CalleeLibrary, f"declare void {long} define void {short} {{ call void {long} ret void }}"),
        (EntryLibrary, f"declare void {short} define void @trial(i8* %p) {{ call void {short} ret void }}"),
    )
    with suppress(Exception):
        library = None
        for kind, text in chain:
            callee, library = library, kind(codegen, "trial")
            library.add_llvm_module(parse_assembly(text))
            if callee:
                library.add_linking_library(callee)
            library.finalize()
        return library is not None and len(library.links.long) == 1
    return False


class EntryCompiler(Compiler):
    library_class: type[_Library] = EntryLibrary

    def define_pipelines(self) -> Any:
        with suppress(AttributeError):  # Numba then makes its own library
            if _can_link(codegen := self.state.targetctx.codegen()):
                self.state.library = self.library_class(codegen, self.state.func_id.func_qualname)
        return super().define_pipelines()


class CalleeCompiler(EntryCompiler):
    library_class = CalleeLibrary

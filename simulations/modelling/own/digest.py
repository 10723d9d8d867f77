"""Digests of a user's function and of what it uses. Comments, docstrings, layout and paths do not count.

They are taken from the loaded objects, since a notebook has no file, and a file may be newer than its module.
"""

import ast
import dis
import site
import sys
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from asymptotics.suprema.family.definition import Family
from simulations.runner.libraries import feature_release

FUNCTION = "(function)"  # no module's name
_PLAIN = (type(None), bool, int, float, complex, str, bytes, range)
_INSTALLED = [
    *(Path(folder).resolve() for folder in (sysconfig.get_path("stdlib"), site.getusersitepackages())),
    *(Path(folder).resolve() for folder in site.getsitepackages()),
    *(Path(__file__).resolve().parents[3] / name for name in ("asymptotics", "analysis", "simulations")),
]


def digests(function: Callable[..., Any]) -> dict[str, str]:
    """Under `FUNCTION`, that of its code and of the values that it reads. Under their names, those of the
    user's modules that it reaches, and the feature release of each installed library."""
    walk = _Walk(getattr(unwrapped(function), "__module__", None), with_state=True)
    found = {FUNCTION: walk.digest(function)}
    while waiting := sorted(walk.modules - found.keys()):
        for name in waiting:
            found[name], reached = _module_digest(name, with_state=True)
            walk.modules |= reached
    return {name: digest for name, digest in found.items() if digest}


def code_digest(module: str) -> str:
    """Of a module's code alone, and so the same on every machine that has it."""
    return _module_digest(module, with_state=False)[0]


def is_installed(module: str) -> bool:
    """Whether it is a library's, and not the user's own."""
    top = module.partition(".")[0]
    if top in sys.modules:
        members = vars(sys.modules[top])
        file = members.get("__file__") or next(iter(members.get("__path__", ())), None)
    else:
        spec = find_spec(top)
        folders = (spec and spec.submodule_search_locations) or ()
        file = spec.origin if spec and spec.has_location else next(iter(folders), None)
    if file is None:
        return top != "__main__"
    return any(Path(file).resolve().is_relative_to(folder) for folder in _INSTALLED)


def unwrapped(function: Callable[..., Any]) -> Callable[..., Any]:
    if isinstance(function, Family):
        return unwrapped(function.function)
    return unwrapped(function.func) if isinstance(function, partial) else function


def _module_digest(name: str, with_state: bool) -> tuple[str, set[str]]:
    """And the modules that it uses. It is empty if there is nothing to go by."""
    if name in sys.stdlib_module_names:
        return "", set()
    try:
        members = vars(import_module(name))
    except Exception:  # the function will say so, if it comes to that import
        return "", set()
    if with_state and is_installed(name):
        return feature_release(str(members.get("__version__", ""))), set()
    source, fixed = _source(members.get("__file__"))
    kept = {
        key: value
        for key, value in members.items()
        if not key.startswith("__") and (with_state or key in fixed)
    }
    walk = _Walk(name, with_state)
    return walk.digest((source, *sorted(kept.items()))), walk.modules


def _source(file: str | None) -> tuple[bytes, set[str]]:
    """A file without comments and docstrings, and the names of its functions, classes and constants."""
    content = b""
    try:
        tree = ast.parse(content := Path(file or "").read_bytes())
    except (OSError, SyntaxError, ValueError):  # it is gone, or compiled
        return content, set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    names = {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    stores = Counter(
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Constant):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names |= {name.id for name in targets if isinstance(name, ast.Name) and stores[name.id] == 1}
    return ast.dump(tree).encode(), names


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _imports(code: CodeType, package: str | None) -> Iterator[str]:
    """The modules that it imports when it runs, and the names that may be modules within those."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            with suppress(ImportError):
                yield (module := resolve_name("." * level.argval + step.argval, package))
                yield from (f"{module}.{name}" for name in names.argval or ())


class _Walk:
    """Follows what the module `home` defines. Anything else goes by name, and its module into `modules`."""

    def __init__(self, home: str | None, with_state: bool) -> None:
        self.modules: set[str] = set()
        self._home, self._with_state = home, with_state
        self._seen: dict[int, tuple[str, Any]] = {}  # which holds each object, so that no id is used again

    def digest(self, value: Any) -> str:
        if type(value) in _PLAIN:
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = "itself", value
            try:
                text = " ".join(map(self.digest, self._parts(value)))
            except Exception:  # a lock, say, or an open file
                text = ""
            self._seen[id(value)] = sha256(f"{type(value).__name__} {text}".encode()).hexdigest()[:16], value
        return self._seen[id(value)][0]

    def _use(self, module: str) -> None:
        if module != self._home:
            self.modules.add(module.partition(".")[0] if is_installed(module) else module)

    def _parts(self, value: Any) -> list[Any]:
        if isinstance(value, ModuleType):
            self._use(value.__name__)
            return [value.__name__]
        if isinstance(value, CodeType):
            return [
                value.co_code,
                value.co_names,
                value.co_varnames,
                value.co_exceptiontable,
                *value.co_consts,
            ]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            if value.__module__ != self._home:
                self._use(value.__module__)
                return [value.__qualname__]
            members = vars(value).items()
            return [value.__bases__, *(item for item in members if callable(item[1]) or item[0][:2] != "__")]
        if isinstance(value, property):
            return [value.fget]
        if inner := getattr(value, "__wrapped__", None) or getattr(value, "_dispatcher", None):
            return [inner]  # compiled, cached, or a static method
        if type(value) is tuple:
            return list(value)
        if isinstance(value, frozenset) or (self._with_state and isinstance(value, set)):
            return sorted(map(self.digest, value))
        if not self._with_state or isinstance(value, np.random.RandomState | np.random.Generator):
            return []
        if type(value) in (list, dict):
            return list(value.items() if isinstance(value, dict) else value)
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, sha256(value.tobytes()).digest()]
        reduced = value.__name__ if isinstance(value, np.ufunc) else value.__reduce_ex__(4)
        return [
            list(part) if at > 2 and isinstance(part, Iterator) else part for at, part in enumerate(reduced)
        ]

    def _function(self, function: FunctionType) -> list[Any]:
        code, names = function.__code__, function.__globals__
        held = [cell.cell_contents for cell in function.__closure__ or ()]
        if (module := names.get("__name__")) and module != self._home:
            self._use(module)
            return [function.__qualname__, held]  # a decorator's wrapper holds the user's function
        for inner in _nested(code):
            for imported in _imports(inner, names.get("__package__")):
                self._use(imported)
        read = sorted({name for inner in _nested(code) for name in inner.co_names} & names.keys())
        values = [(name, names[name]) for name in read if not name.startswith("__")]
        constants = tuple(None if constant is function.__doc__ else constant for constant in code.co_consts)
        parts = [code.replace(co_consts=constants), function.__defaults__, function.__kwdefaults__]
        return [*parts, held, values] if self._with_state else parts

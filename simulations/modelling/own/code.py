"""A user's function, in a form that reaches a cluster's workers, which have no copy of its file."""

import os
import pickle
import sys
import tokenize
import traceback
from collections.abc import Callable
from functools import cache, cached_property
from hashlib import sha256
from inspect import getmodule, signature
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

from asymptotics.suprema.family.definition import Family
from simulations.messages import require_known
from simulations.modelling.own.digest import FUNCTION, code_digest, digests, is_installed, unwrapped

_PREFIX = "_own_model_"
_loading = RLock()
_unfinished: set[str] = set()


class Code:
    """`name` is `file.py:function` without the folder, so that moving the file changes no stream."""

    def __init__(self, function: Callable[..., Any], name: str, text: tuple[str, str, str] | None = None):
        self.function, self.name, self._text = function, name, text
        if "{" in name:
            raise ValueError(f"A model's name cannot hold a brace: rename {name}")
        try:
            if not isinstance(function, Family):
                signature(function).bind("n", "generator", "settings")
        except TypeError:
            raise ValueError(
                f"{name} must be a function of (n, generator, settings), or have @asy.unit or @asy.tangent"
            ) from None

    @classmethod
    def in_file(cls, reference: str) -> "Code":
        """The function that `path/file.py:function` names. This runs the file."""
        file, _, function = reference.rpartition(":")
        if not file.endswith(".py") or not function:
            raise ValueError(f"Name your own model as file.py:function, not {reference!r}")
        path = Path(os.path.abspath(os.path.expanduser(file)))
        if not path.is_file():
            raise ValueError(f"The model's file {path} does not exist")
        try:
            with tokenize.open(path) as opened:
                source = opened.read()
        except (SyntaxError, UnicodeError) as error:
            raise ValueError(f"{path} is not Python source: {error}") from None
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # last, so that an analysis.py there hides nothing
        return _from_text(source, str(path), function, path.name)

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Code":
        """A notebook's function has no file, and is called `python:function`."""
        inner = unwrapped(function)
        file = Path(getattr(getmodule(inner), "__file__", None) or "python").name
        return cls(function, f"{file}:{getattr(inner, '__name__', type(inner).__name__)}")

    def __reduce__(self) -> tuple[Any, ...]:
        if self._text:
            return _arrive, (self._helpers, _from_text, *self._text, self.name.rpartition(":")[0])
        return _arrive, (self._helpers, _from_pickle, self._pickled, self.name)

    @cached_property
    def _helpers(self) -> tuple[tuple[str, str], ...]:
        """The digests of the user's other modules. They do not travel, so a worker may have older ones."""
        names = digests(self.function).keys() - {FUNCTION, "__main__"}
        if self._text and (home := getmodule(unwrapped(self.function))):
            names.add(home.__name__)  # the file may only import its function
        names = {name for name in names if not name.startswith(_PREFIX)}
        return tuple((name, code_digest(name)) for name in sorted(names) if not is_installed(name))

    @cached_property
    def _pickled(self) -> bytes:
        """With what it uses of its own module. Ordinary pickling would send only its name."""
        import cloudpickle

        module = getmodule(unwrapped(self.function))
        register = module and module.__name__ not in cloudpickle.list_registry_pickle_by_value()
        if register:
            cloudpickle.register_pickle_by_value(module)
        try:
            return cloudpickle.dumps(self.function)
        except (TypeError, pickle.PicklingError) as error:
            raise ValueError(f"{self.name} cannot be sent to workers: {error}") from None
        finally:
            if register:
                cloudpickle.unregister_pickle_by_value(module)


def explained(error: BaseException, file: str) -> str:
    """The error, with the last line of the user's file that led to it."""
    traces = (link.__traceback__ for link in (error.__cause__, error) if link)
    frames = [frame for trace in traces for frame in traceback.extract_tb(trace)]
    lines = [frame.lineno for frame in frames if os.path.basename(frame.filename) == file]
    place = f"{file}, line {lines[-1]}" if lines else file
    return f"{place}: {type(error).__name__}: {error}"


def _arrive(helpers: tuple[tuple[str, str], ...], build: Callable[..., Code], *arguments: Any) -> Code:
    _require_same(helpers)
    return build(*arguments)


@cache
def _require_same(helpers: tuple[tuple[str, str], ...]) -> None:
    for name, digest in helpers:
        if code_digest(name) not in (digest, ""):  # a missing one fails by itself, if it is needed
            raise ValueError(f"its module {name} differs from this machine's")


@cache
def _from_pickle(pickled: bytes, name: str) -> Code:
    return Code(pickle.loads(pickled), name)


def _from_text(source: str, path: str, function: str, file: str) -> Code:
    with _loading:
        members = vars(_module(source, path, file))
    if function not in members:
        homes = {name: getattr(unwrapped(found), "__module__", None) for name, found in members.items()}
        own = [name for name, home in homes.items() if home == members["__name__"]]
        require_known(f"function in {file}", [function], own)
    return Code(members[function], f"{file}:{function}", (source, path, function))


@cache
def _module(source: str, path: str, file: str) -> ModuleType:
    """Under a name of its own, because the file may be called analysis.py, simulations.py or numpy.py."""
    if path in _unfinished:
        raise ValueError('it starts a study of itself: put that under `if __name__ == "__main__":`')
    module = ModuleType(f"{_PREFIX}{sha256(repr((source, path)).encode()).hexdigest()[:16]}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses and Numba look their module up here
    _unfinished.add(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise ValueError(f"Cannot load {explained(error, file)}") from None
    finally:
        _unfinished.remove(path)
    return module

"""The things one runs: models, studies, the runner and the command line.

Names load on first use, so that the command's `--help` does not wait for pandas or Numba.
"""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "Study": "study",
    "sweep": "sweeps",
    "plan": "planning",
    "load": "tables",
    "describe": "tables",
    "replay": "replays",
    "select": "selection",
}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__

"""The things one runs: models, studies, the runner and the command line.

Names load on first use, so that the command's `--help` does not wait for pandas or Numba.
"""

from asymptotics._lazy import lazy_names

_MODULE_OF = {
    "Study": "sweeps.study",
    "sweep": "sweeps.running",
    "plan": "sweeps.planning",
    "load": "storage.loading",
    "describe": "storage.loading",
    "replay": "sweeps.replay.rebuilding",
    "select": "selecting.procedure",
}

__all__, __getattr__, __dir__ = lazy_names(__name__, _MODULE_OF)

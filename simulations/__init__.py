"""The things one runs: models, studies, the runner and the command line.

Names load on first use, so that the command's `--help` does not wait for pandas or Numba.
"""

import lazy_loader

_NAMES = {
    "sweeps.study": ["Study"],
    "sweeps.running": ["sweep"],
    "sweeps.planning": ["plan"],
    "storage.loading": ["load", "describe"],
    "sweeps.replay.rebuilding": ["replay"],
    "selecting.procedure": ["select"],
    "critical_values.procedure": ["critical"],
}
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs=_NAMES)

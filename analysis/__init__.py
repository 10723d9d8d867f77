"""Tables in; fits, verdicts, figures and reports out. Nothing here simulates.

Names load on first use, so that importing the package does not wait for pandas or statsmodels.
"""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "curves": "tables",
    "select": "tables",
    "means": "summaries",
    "quantiles": "summaries",
    "probability_below": "summaries",
    "probability_above_log": "summaries",
    "local_slopes": "summaries",
    "Growth": "growth",
    "fit_growth": "growth",
    "growth_table": "growth",
    "compare_law": "comparisons",
    "compare_chi2": "comparisons",
    "overfitting_rates": "comparisons",
    "bracket": "comparisons",
    "Evidence": "claims",
    "Verdict": "claims",
    "judge": "claims",
}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__

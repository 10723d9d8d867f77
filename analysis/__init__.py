"""Tables in; fits, verdicts, figures and reports out. Nothing here simulates.

Names load on first use, so that importing the package does not wait for pandas or statsmodels.
"""

from asymptotics._lazy import lazy_names

_MODULE_OF = {
    "combine": "tables",
    "curves": "tables",
    "select": "tables",
    "means": "summaries",
    "quantiles": "summaries",
    "probability_below": "summaries",
    "probability_above_log": "summaries",
    "local_slopes": "summaries",
    "Growth": "growth.fit",
    "fit_growth": "growth.fit",
    "growth_table": "growth.fit",
    "difference": "growth.pairs",
    "compare_law": "comparisons",
    "compare_chi2": "comparisons",
    "overfitting_rates": "comparisons",
    "bracket": "comparisons",
    "Evidence": "claims",
    "Verdict": "claims",
    "judge": "claims",
    "judge_curve": "claims",
}

__all__, __getattr__, __dir__ = lazy_names(__name__, _MODULE_OF)

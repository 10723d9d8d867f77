"""Tables in; fits, verdicts, figures and reports out. Nothing here simulates.

Names load on first use, so that importing the package does not wait for pandas or statsmodels.
"""

import lazy_loader

_NAMES = {
    "tables": ["combine", "curves", "select"],
    "summaries": ["means", "quantiles", "probability_below", "probability_above_log", "local_slopes"],
    "growth.fit": ["Growth", "fit_growth", "growth_table"],
    "growth.pairs": ["difference"],
    "comparisons": ["compare_law", "compare_chi2", "overfitting_rates", "least_penalty", "bracket"],
    "experiments.power.table": ["power"],
    "verdicts": ["Evidence", "Verdict"],
    "claims": ["judge", "judge_curve"],
    "delta": ["delta_table"],
    "experiments.generalisation.table": ["generalisation_table"],
    "report": ["Latex", "to_latex"],
    "figures": [
        *("plot_growth", "plot_means", "plot_log_log", "plot_log_ratio", "plot_probability_below"),
        *("plot_distributions", "plot_overfitting", "plot_laws", "plot_bracket", "plot_restarts"),
        *("plot_spike", "plot_surface"),
    ],
    "delta.figure": ["plot_delta", "plot_delta_ranges"],
    "experiments.generalisation.figure": ["plot_generalisation"],
    "experiments.power.figure": ["plot_power"],
}
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs=_NAMES)

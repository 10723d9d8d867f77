"""The report's figures, each a function from a table to a matplotlib Figure.

Names load on first use, so that `references` does not wait for matplotlib.
"""

import lazy_loader

_NAMES = {
    "bounds": ["plot_bracket", "plot_log_ratio", "plot_restarts"],
    "distributions": ["plot_distributions", "plot_laws"],
    "growth": ["plot_growth"],
    "loglog": ["plot_log_log"],
    "measures": ["plot_means"],
    "probabilities": ["plot_overfitting", "plot_probability_below"],
    "samples": ["plot_spike", "plot_surface"],
}
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs=_NAMES)

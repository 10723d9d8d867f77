"""The report's figures, each a function from a table to a matplotlib Figure."""

from analysis.figures.bounds import plot_bracket, plot_log_ratio, plot_restarts
from analysis.figures.distributions import plot_distributions, plot_laws
from analysis.figures.growth import plot_growth
from analysis.figures.loglog import plot_log_log
from analysis.figures.probabilities import plot_overfitting, plot_probability_below
from analysis.figures.samples import plot_spike, plot_surface

__all__ = [
    "plot_bracket",
    "plot_distributions",
    "plot_growth",
    "plot_laws",
    "plot_log_log",
    "plot_log_ratio",
    "plot_overfitting",
    "plot_probability_below",
    "plot_restarts",
    "plot_spike",
    "plot_surface",
]

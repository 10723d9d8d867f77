"""Fits and figures over a hundred decades."""

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.figures import plot_growth, plot_laws
from analysis.figures.replay import plot_replay
from analysis.wording import estimate, size_text

SIZES = np.array([1e2, 1e4, 1e6, 1e12, 1e30, 1e60, 1e100])
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def curve(mean):
    n = np.repeat(SIZES, 300)
    noise = np.tile(-np.log(-np.log((np.arange(300) + 0.5) / 300)), len(SIZES))  # Gumbel's quantiles
    drawn = np.where(n > 1e7, "far", "direct")
    return pd.DataFrame({"model": "interval", "n": n, "value": mean(n) + noise, "drawn": drawn})


@pytest.mark.parametrize(
    ("law", "mean"),
    [
        ("constant", lambda n: 3 + 0 * n),
        ("loglog", lambda n: np.log(np.log(n))),
        ("log", np.log),
        ("power", lambda n: n**0.5),
    ],
)
def test_each_law_is_found_and_drawn(law, mean):
    table = curve(mean)
    assert analysis.fit_growth(table).law == law
    assert all(np.isfinite(ax.get_ylim()).all() for ax in plot_growth(table).axes)


def test_figures_show_what_log_n_would_hide():
    table = curve(lambda n: np.log(n) + 2)
    whole, direct, rest = plot_growth(table).axes
    assert whole.get_ylim()[1] > 230 and direct.get_xlim()[1] < 1e7 < 1e100 < rest.get_xlim()[1]
    marked = {tuple(line.get_xdata()) for line in rest.lines if line.get_marker() != "None"}
    assert marked == {tuple(SIZES[:3]), tuple(SIZES[3:])}
    for ax in (rest, *plot_laws(table).axes):
        assert ax.get_ylabel().endswith("− log n") and np.ptp(ax.get_ylim()) < 8
        assert len(ax.get_xticks()) <= 5


def test_a_narrow_spike_gets_a_close_view():
    x = np.arange(1000.0)
    sample = pd.DataFrame({"x": x, "residual": np.sin(x), "fitted": 9.0 * (np.abs(x - 700) < 2)})
    low, high = plot_replay("", sample, None, None, x, 1.0).axes[1].get_xlim()
    assert 680 < low < 699 < 701 < high < 720


def test_huge_numbers_are_short():
    assert (estimate(-4.653e46, 2.5e45), estimate(2e10, 0)) == ("(−4.65 ± 0.25)×10⁴⁶", "2.00×10¹⁰")
    assert list(map(size_text, (1e100, 10**100, 8.1113e19, 31_623))) == [
        "10¹⁰⁰",
        "10¹⁰⁰",
        "8.11×10¹⁹",
        "31,623",
    ]


def test_a_drifting_slope_on_log_log_n_is_not_taken_for_log_n():
    """The means have the shape of Hartigan's, whose slope rises from 0.2 to 0.4."""
    n = np.repeat([1e2, 1e3, 1e4, 1e6, 1e9, 1e15, 1e30, 1e60, 1e100], 20_000)
    slow = np.log(np.log(n))
    values = np.random.default_rng(1).normal(0.5 + 0.13 * slow + 0.027 * slow**2)
    fit = analysis.fit_growth(pd.DataFrame({"n": n, "value": values}))
    assert fit.law == "loglog"
    assert fit.interval[0] < 0 < fit.interval[1] < 0.003

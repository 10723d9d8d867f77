import re
from itertools import combinations

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex

from analysis import figures
from analysis.figures.series import COLOURS, split

SIZES = [100, 1000, 10_000, 100_000]


def replicates(model="interval", slope=1.0, exact=True, sizes=SIZES, count=200, **settings):
    n = np.repeat(sizes, count)
    value = slope * np.log(n) + np.random.default_rng(0).gumbel(size=len(n))
    measures = {"value": value, "exact": exact, "upper": 2 * value, "restarts": value / 2}
    return pd.DataFrame({"model": model, **settings, "n": n, **measures})


def lines(ax):
    return [np.asarray(line.get_ydata(), float) for line in ax.lines]


def draws(ax, expected):
    return any(len(y) == len(expected) and np.allclose(y, expected) for y in lines(ax))


def words(figure):
    return " ".join(text.get_text() for text in figure.findobj(matplotlib.text.Text))


OF_REPLICATES = [
    getattr(figures, name) for name in figures.__all__ if name not in ("plot_spike", "plot_surface")
]


@pytest.mark.parametrize("plot", OF_REPLICATES)
def test_a_figure_has_bands_the_models_colour_and_no_side_effect(plot):
    before, open_figures = matplotlib.rcParams.copy(), plt.get_fignums()
    table = replicates(exact=False)
    figure = plot(table)
    assert COLOURS["interval"] in {to_hex(line.get_color()) for line in figure.axes[0].lines}
    assert figure.axes[0].collections
    assert "bound" in words(figure)
    assert matplotlib.rcParams.copy() == before
    assert plt.get_fignums() == open_figures
    pd.testing.assert_frame_equal(table, replicates(exact=False))


def test_a_fit_of_log_log_growth_says_how_many_sizes_it_needs():
    with pytest.raises(ValueError, match="at least three sizes"):
        figures.plot_log_log(replicates(sizes=[50, 100, 1000]))


@pytest.mark.parametrize("plot", [plot for plot in OF_REPLICATES if plot is not figures.plot_log_log])
def test_a_single_replicate_can_be_drawn_and_none_is_refused(plot):
    table = replicates(sizes=[50], count=1)
    assert plot(table).axes[0].lines
    with pytest.raises(ValueError, match="nothing to draw"):
        plot(table.assign(value=np.nan))


def test_growth_shows_the_means_the_slope_and_the_mean_of_chi_square():
    table = replicates(slope=2.0, count=5000)
    figure = figures.plot_growth(table[["n", "value"]], dimension=5)
    assert draws(figure.axes[0], table.groupby("n")["value"].mean())
    assert draws(figure.axes[0], [2.5, 2.5])
    assert re.search(r"log n, δ = (1\.9\d|2\.0\d) ± 0\.06", words(figure))
    assert "lower bound" not in words(figure)


@pytest.mark.parametrize(("slope", "first_fitted"), [(1.0, 10), (2.0, 100)])
def test_a_saturated_size_is_drawn_but_not_fitted(slope, first_fitted):
    table = replicates(slope=slope, sizes=[10, *SIZES])
    ax = figures.plot_growth(table).axes[0]
    assert draws(ax, table.groupby("n")["value"].mean())
    fitted = next(line for line in ax.lines if line.get_linestyle() == "-")
    assert fitted.get_xdata()[0] == pytest.approx(first_fitted)


def test_labels_of_coinciding_curves_neither_overlap_nor_leave_the_figure():
    table = pd.concat(replicates("steps", hidden=hidden) for hidden in range(1, 13))
    figure = figures.plot_growth(table)
    FigureCanvasAgg(figure).draw()
    boxes = [text.get_window_extent().padded(-1) for text in figure.axes[0].texts]
    assert len(boxes) >= 2 * 12 + 1
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_the_other_figures_draw_the_tables_numbers():
    table = replicates()

    def by_n(values):
        return values.groupby(table["n"]).mean()

    value, log_n = table["value"], np.log(table["n"])
    assert draws(figures.plot_bracket(table).axes[0], by_n(table["upper"]))
    assert draws(figures.plot_restarts(table).axes[0], by_n(table["restarts"]))
    assert draws(figures.plot_probability_below(table, [7]).axes[0], by_n(value <= 7))
    assert draws(figures.plot_overfitting(table, 2).axes[2], by_n(value > log_n))
    assert draws(figures.plot_laws(table).axes[0], value.groupby(table["n"]).median())
    assert draws(figures.plot_log_ratio(table).axes[0], by_n(value / log_n))
    assert draws(figures.plot_log_ratio(table.assign(exact=False)).axes[0], by_n(table["upper"] / log_n))


def test_curves_of_one_model_share_a_colour_but_not_a_name_or_marker():
    first, second = split(pd.concat(replicates(sigma=sigma) for sigma in (0.5, 2.0)))
    assert (first.name, second.name) == ("Interval scan, sigma = 0.5", "Interval scan, sigma = 2")
    assert first.colour == second.colour
    assert first.marker != second.marker


def test_a_label_is_not_read_as_mathematics():
    figure = figures.plot_growth(replicates(r"$\nonsense$"))
    FigureCanvasAgg(figure).draw()
    assert r"$\nonsense$" in words(figure)

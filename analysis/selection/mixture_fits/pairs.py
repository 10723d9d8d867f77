"""The selected mixture in each pair of the columns that separate its classes best."""

from typing import Any

from matplotlib.figure import Figure as Canvas

from analysis.figures.style import WIDTH, handles, themed
from analysis.report.document import Figure
from analysis.selection.drawing import FILLED, axis_label
from analysis.selection.mixture_fits.classes import Classes
from analysis.selection.mixture_fits.columns import Variable
from analysis.selection.mixture_fits.margins import about_margins, draw_margin
from analysis.selection.mixture_fits.points import CERTAINTY, CONTOUR, about_points, draw_pair

MOST_COLUMNS = 5


def _chosen(classes: Classes) -> list[Variable]:
    """In their own order. A regression's target is always among them."""
    target = classes.variables[-1:] if classes.selection.y is not None else []
    return sorted([*dict.fromkeys([*target, *classes.ranked])][:MOST_COLUMNS], key=lambda one: one.position)


def _caption(classes: Classes, shown: list[Variable]) -> str:
    which = "the columns"
    if len(shown) < len(classes.variables):
        which = f"the first {len(shown)} of the {len(classes.variables)} columns"
        if classes.selection.selected > 1:
            which = (
                f"the {len(shown)} of the {len(classes.variables)} columns that separate the classes best, "
                "by their mutual information with the class"
            )
    diagonal = (
        "each column's histogram, with the components' parts of its fitted distribution"
        if classes.selection.y is None
        else "each column's histogram, split by class; the target is always shown"
    )
    return (
        f"The selected mixture in pairs of {which}. On the diagonal is {diagonal}.{about_margins(shown)} "
        f"{about_points(classes, shown)}"
    )


@themed
def _plot(classes: Classes, shown: list[Variable]) -> Canvas:
    fit = classes.selected
    count, width = len(shown), min(WIDTH, 1.6 + 1.8 * len(shown))
    figure = Canvas(figsize=(width, 0.92 * width), layout="constrained")
    figure.get_layout_engine().set(w_pad=0.02, h_pad=0.02, wspace=0, hspace=0)  # type: ignore[union-attr, call-arg]
    grid, letters = figure.add_gridspec(count, count), min(26, 80 // count)
    for row, y in enumerate(shown):
        for column, x in enumerate(shown[: row + 1]):
            ax = figure.add_subplot(grid[row, column])
            ax.tick_params(labelsize=7.5, length=2)
            if x is y:
                draw_margin(ax, classes, fit, x, most_bins=30)
                ax.spines["left"].set_visible(False)
            else:
                draw_pair(ax, classes, fit, x, y, area=min(1, 2.5 / count))
            # Ticks are most of the time that a figure takes, so only the outer axes have any.
            ax.set(xticks=[], yticks=[])
            if row == count - 1:
                x.mark(ax.xaxis, 3)
                ax.set_xlabel(axis_label(x.name, letters), fontsize=8.5)
            if column == 0 and row > 0:
                y.mark(ax.yaxis, 3)
                ax.set_ylabel(axis_label(y.name, letters), fontsize=8.5)
    contours = CONTOUR if sum(one.is_measured for one in shown) > 1 else {}
    bars = {"data": FILLED} if classes.selection.y is None else {}
    entries = classes.entries() | contours | CERTAINTY | bars
    style: dict[str, Any] = {"handlelength": 1.2, "columnspacing": 1.4, "ncols": 1 + (len(entries) > 10)}
    figure.legend(handles(entries), list(entries), loc="upper right", **style)
    return figure


def pairs(classes: Classes) -> Figure:
    shown = _chosen(classes)
    return Figure("pairs", _caption(classes, shown), _plot(classes, shown))

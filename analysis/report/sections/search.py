"""How far a search can be trusted: its upper bound, and what random restarts find on the same samples."""

from collections.abc import Iterator

import pandas as pd

from analysis.comparisons import bracket
from analysis.figures import plot_bracket, plot_restarts
from analysis.figures.series import Series
from analysis.report.appendices import GROWTH
from analysis.report.blocks import estimates, figures, for_each, shown
from analysis.report.document import Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means
from analysis.wording import estimate
from asymptotics.numerics.sizes import size_label

POSITION, APPENDIX = 46, GROWTH


def _beside(curve: Series, column: str) -> pd.DataFrame:
    """The means of the search and of `column`, with that of their difference within each sample."""
    rows = curve.rows.assign(gap=curve.rows[column] - curve.rows["value"])
    cells = means(rows[["n", "value"]])[["n", "replicates", "failures", "mean", "se"]]
    for name in (column, "gap"):
        other = means(pd.DataFrame({"n": rows["n"], "value": rows[name]}))
        cells[name], cells[f"{name}_se"] = other["mean"], other["se"]
    return cells


def _table(name: str, caption: str, data: pd.DataFrame, column: str, heading: str) -> Table:
    columns = {"Search": estimates(data, "mean"), heading: estimates(data, column, f"{column}_se")}
    columns["Difference"] = estimates(data, "gap", "gap_se")
    return Table(name, caption, data, shown(data, dict(columns)), supplement=column == "upper")


def _bracket(curves: list[Series]) -> Section:
    paired = [curve.rows.dropna(subset=["value", "upper"]) for curve in curves]
    violations = sum(int(bracket(rows)["violations"].sum()) for rows in paired)
    text = (
        "A search gives only a lower bound. But one unit is monotone, a bell is unimodal and two units have "
        "at most three monotone pieces, and the best fit of each shape can be found exactly. So in every "
        f"sample the supremum lies between two computed numbers. The search exceeded its upper bound in "
        f"{violations:,} of {sum(map(len, paired)):,} samples."
    )
    caption = "The two bounds. The mean supremum lies in the shaded region."
    data = for_each(curves, lambda curve: _beside(curve, "upper"))
    table = _table("bracket", "Means of the two bounds, on the same samples.", data, "upper", "Upper bound")
    plots = figures("bracket", caption, plot_bracket, curves)
    return Section("Between lower and upper bounds", [Paragraph(text), *plots, table])


def _restarts(curves: list[Series]) -> Section:
    data = for_each(curves, lambda curve: _beside(curve, "restarts"))
    last = data.dropna(subset="gap").sort_values("n", kind="stable").iloc[-1]
    starts = sorted({int(c.settings["with_restarts"]) for c in curves if "with_restarts" in c.settings})
    text = (
        "The usual way to maximise a network's likelihood is to train it from random weights and keep the "
        f"best of {' or '.join(map(str, starts)) or 'several'} runs. At n = {size_label(last['n'])} that "
        f"reached a mean Lₙ of {estimate(last['restarts'], last['restarts_se'])}, where the search reached "
        f"{estimate(last['mean'], last['se'])} on the same samples ({last['curve']}). Both are lower bounds, "
        "so a study built on restarts would underestimate sup Lₙ by at least the difference."
    )
    caption = "Training from random weights, beside the structured search."
    table = _table("restarts", "Mean Lₙ found on the same samples.", data, "restarts", "Restarts")
    plots = figures("restarts", caption, plot_restarts, curves)
    return Section("What random restarts find", [Paragraph(text), *plots, table])


def sections(run: Run) -> Iterator[Section]:
    if curves := run.curves(having="upper"):
        yield _bracket(curves)
    if curves := run.curves(having="restarts"):
        yield _restarts(curves)

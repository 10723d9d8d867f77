"""Pieces that several sections share: estimates as text, a summary for each curve, figures in pages."""

import math
from collections.abc import Callable, Iterator, Sequence

import matplotlib.figure
import pandas as pd

from analysis.figures.series import Series
from analysis.growth.fit import growth_table
from analysis.report.document import Block, Figure, Section
from analysis.report.run import Run
from analysis.wording import estimate, notation, size_text

PANELS_IN_A_FIGURE = 6
GROWTH_MODEL = (
    "The mean is fitted by a + δ log n + c log log n, and the errors of δ and c allow for further terms that "
    "vanish as n grows. The plain slope on log n is not δ, since log log n adds to it."
)
Plot = Callable[[list[Series]], matplotlib.figure.Figure]


def in_claim(run: Run, claim: str, blocks: Sequence[Block]) -> Iterator[Section]:
    """Blocks for the section of this claim's verdict, if the run has one."""
    return (Section(notation(verdict.title), blocks) for verdict in run.verdicts if verdict.claim == claim)


def estimates(data: pd.DataFrame, column: str, se: str = "se", digits: int = 2) -> list[str]:
    return [estimate(value, error, digits) for value, error in zip(data[column], data[se], strict=True)]


def for_each(curves: Sequence[Series], summarise: Callable[[Series], pd.DataFrame]) -> pd.DataFrame:
    """The curves' summaries, one under another, after the columns `curve` and `lower_bound`."""
    parts = [summarise(curve).assign(curve=curve.name, lower_bound=curve.lower_bound) for curve in curves]
    data = pd.concat(parts, ignore_index=True)
    return data[["curve", "lower_bound", *data.columns.drop(["curve", "lower_bound"])]]


def counts(data: pd.DataFrame) -> dict[str, object]:
    return {"Replicates": data["replicates"], "Failed": data["failures"]}


def shown(data: pd.DataFrame, columns: dict[str, object]) -> pd.DataFrame:
    """A `for_each` table for readers: the model, n, then `columns`, then the counts."""
    model = data["curve"].where(~data["lower_bound"], data["curve"] + " (lower bound)")
    size = {"n": data["n"]} if "n" in data else {}
    return pd.DataFrame({"Model": model} | size | columns | counts(data))


def growth_of(curves: Sequence[Series]) -> pd.DataFrame:
    """`growth_table` of curves that each have a fit."""
    return for_each(curves, lambda curve: growth_table(curve.fitted_rows))


def _interval(low: float, high: float) -> str:
    if math.isinf(high - low):
        return "unbounded"
    digits = 2 if high - low >= 0.05 else 3
    return " to ".join(estimate(end, 0, digits) for end in (low, high))


def growth_columns(data: pd.DataFrame) -> dict[str, object]:
    """The estimates of a `growth_table`, for readers."""
    return {
        "Range of n": [f"{size_text(row.n_min)} to {size_text(row.n_max)}" for row in data.itertuples()],
        "δ": estimates(data, "delta"),
        "95% interval": [_interval(row.low, row.high) for row in data.itertuples()],
        "c": estimates(data, "loglog", "loglog_se"),
        "Plain slope": estimates(data, "slope", "slope_se"),
    }


def figures(
    name: str,
    caption: str,
    draw: Plot,
    curves: list[Series],
    each: int = PANELS_IN_A_FIGURE,
) -> Iterator[Figure]:
    """As many figures as the curves need to stay legible; none if there is no curve."""
    pages = math.ceil(len(curves) / each)
    for page in range(pages):
        part = curves[page * len(curves) // pages : (page + 1) * len(curves) // pages]
        if page == 0:
            yield Figure(name, caption, draw(part))
        else:
            yield Figure(f"{name}-{page + 1}", "The figure before, for further models.", draw(part))

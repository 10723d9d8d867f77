"""The result of `simulations.select`: in words, as an estimator, as labels and as a page."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from analysis.selection.findings import Findings
from analysis.selection.labels import labelled, write_labels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from analysis.figures.canvas import Where
    from analysis.figures.labels import Labels


class Selection(Findings):
    @cached_property
    def model(self) -> Any:
        """The selected model, as a fitted scikit-learn estimator."""
        from analysis.selection import estimators  # scikit-learn is slow to load

        of_mixture = estimators.SelectedMixture if self.y is None else estimators.SelectedRegressions
        made = of_mixture if self.kind == "mixture" else estimators.SelectedCurve
        return made(self.kind, self.selected, self.data.coding, self.options).with_fit(self.predictor)

    @property
    def labels(self) -> pd.DataFrame:
        """Every row of the user's table, with its class and probabilities, or its fitted value."""
        return labelled(self)

    def write_labels(self, path: str | PathLike[str]) -> Path:
        """Write `labels` as CSV. It replaces only an earlier file of labels."""
        return write_labels(self, Path(path))

    def plot_fit(
        self,
        size: int | None = None,
        *,
        ax: "Where" = None,
        labels: "Labels" = None,
        width: float | None = None,
    ) -> "Figure":
        """The fit of one size, by default the selected one, over the data."""
        from analysis.figures.canvas import Canvas  # Matplotlib is slow to load
        from analysis.selection.drawing import View
        from analysis.selection.page import FITS

        if size is not None and size not in self.fits:
            raise ValueError(f"the sizes fitted are {list(self.fits)}, not {size!r}")
        view = View(Canvas(ax, width), self.selected if size is None else size, labels)
        return cast("Figure", FITS[self.kind].plot(self, view))

    def plot_nulls(
        self,
        size: int | None = None,
        *,
        ax: "Where" = None,
        labels: "Labels" = None,
        width: float | None = None,
    ) -> "Figure":
        """The null distribution of each test, or only of that of `size` against the next."""
        from analysis.selection.nulls import plot_nulls

        return plot_nulls(self, size, ax=ax, labels=labels, width=width)

    def write(self, out: str | PathLike[str]) -> Path:
        """Write a page with the estimates, the fits and each null distribution. Returns its path.

        `out` is a folder, which also gets the figures and the tables as files, or a name that ends in .html.
        """
        from analysis.selection.page import write_selection  # Matplotlib is slow to load

        return write_selection(self, Path(out))

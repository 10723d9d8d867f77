"""The rows of a selection with their classes, and the one colour of each class."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import seaborn as sns
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.special import rel_entr

from analysis.figures.style import Entries
from analysis.selection.drawing import MOST_POINTS, View
from analysis.selection.findings import Findings
from analysis.selection.mixture_fits.columns import Variable
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.numerics.checks import Floats

# The first six are Okabe and Ito's, which colour-blind readers can tell apart. Grey is kept for the data.
_COLOURS = "#0072b2 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #5b2c91 #8a9a0b #7a4419 #e0218a #00474f #a58cf0"
_BINS = 8


def palette(count: int) -> Floats:
    """(count, 3)."""
    named = to_rgba_array(_COLOURS.split())[:count, :3]
    return np.array([*named, *sns.husl_palette(count - len(named), l=0.5)])


class Classified(NamedTuple):
    """The rows under a fit of one size."""

    mixture: Mixture
    probabilities: Floats  # (n, K)
    colours: Floats  # (K, 3)

    @property
    def classes(self) -> NDArray[np.intp]:
        return self.probabilities.argmax(axis=1)

    @property
    def uncertainty(self) -> Floats:
        return np.asarray(1 - self.probabilities.max(axis=1)).clip(0)

    def has(self, rows: NDArray[np.bool_], weights: Floats) -> NDArray[np.bool_]:
        """Which components have any of these rows. One may lack a column, which leaves its law there open."""
        return np.asarray((weights * rows) @ self.probabilities >= min(1.0, weights.min()) / 2)


class Classes:
    def __init__(self, selection: Findings, view: View | None = None) -> None:
        self.view = view or View()
        data = selection.data
        table = data.every.loc[data.used]
        self.selection, self.rows = selection, table.to_numpy(float)
        self.weights = np.ones(len(table)) if data.weights is None else data.weights.to_numpy(float)
        self.has_counts = data.weights is not None and not (self.weights % 1).any()
        self.has_sampling_weights = data.weights is not None and not self.has_counts
        self.variables = [
            Variable(j, str(name), law, self.rows[:, j], tuple(data.coding.levels.get(name, ())))
            for j, (name, law) in enumerate(
                zip(table, selection.predictor.specification.columns, strict=True)
            )
        ]
        self._colours = palette(max(selection.selected, self.view.size or 0) + 1)
        probabilities = selection.predictor.evaluate(self.rows)[1]
        self.selected = Classified(selection.predictor, probabilities, self._colours[: selection.selected])

    def under(self, mixture: Mixture) -> Classified:
        """A component takes the colour of the selected one that it shares most rows with, one to one."""
        probabilities = mixture.evaluate(self.rows)[1]
        shared = (self.weights * probabilities.T) @ self.selected.probabilities
        own, matched = linear_sum_assignment(shared, maximize=True)
        colours = np.full(len(shared), -1)
        colours[own] = matched
        colours[colours < 0] = self.selection.selected + np.arange(len(shared) - len(own))
        return Classified(mixture, probabilities, self._colours[colours])

    def entries(self, of_sizes: bool = False) -> Entries:
        """The colours of the selected fit, of the page's sizes, or of the one size shown."""
        selection, size = self.selection, self.view.size
        colours = self.selected.colours if size is None else self.under(selection.model_of(size)).colours
        found: Entries = {f"component {k}": {"color": own, "lw": 6} for k, own in enumerate(colours, 1)}
        if of_sizes and max(self.view.sizes(selection)) > len(found):
            found["one more"] = {"color": self._colours[len(found)], "lw": 6}
        return found

    def finish(self, others: Entries, of_sizes: bool = True) -> Figure:
        return self.view.finish(self.entries(of_sizes), others)

    @property
    def count(self) -> int:
        """The rows, with any counts written out."""
        return round(self.weights.sum()) if self.has_counts else len(self.rows)

    @cached_property
    def drawn(self) -> NDArray[np.intp]:
        """The rows that get a point, in random order. A row with a count gets as many."""
        chosen = np.random.default_rng(0).choice(self.count, min(self.count, MOST_POINTS), replace=False)
        return self.weights.cumsum().searchsorted(chosen, "right") if self.has_counts else chosen

    def _information(self, variable: Variable) -> float:
        """The mutual information of the class and the binned column, less its mean by chance, times rows."""
        places = variable.places[variable.observed]
        cuts = variable.distinct if variable.law.levels else np.quantile(places, np.arange(1, _BINS) / _BINS)
        bins = np.unique(cuts.searchsorted(places), return_inverse=True)[1]
        shares = (self.weights * self.selected.probabilities.T)[:, variable.observed] / self.weights.sum()
        joint = np.array([np.bincount(bins, share) for share in shares]) * self.selection.n + 1e-12
        apart = np.outer(joint.sum(axis=1), joint.sum(axis=0)) / joint.sum()
        return float(rel_entr(joint, apart).sum() - (len(joint) - 1) * bins.max() / 2)

    @cached_property
    def ranked(self) -> list[Variable]:
        """The columns, first those that separate the classes best. With one class, in their own order."""
        if self.selection.selected == 1:
            return self.variables
        return sorted(self.variables, key=self._information, reverse=True)

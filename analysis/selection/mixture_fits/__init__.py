"""The sections on a selected mixture: the fit of each size, and the classes of the selected one."""

from matplotlib.figure import Figure as Canvas

from analysis.report.document import Block, Figure, Paragraph, Section
from analysis.selection.drawing import View
from analysis.selection.findings import Findings
from analysis.selection.mixture_fits.classes import Classes
from analysis.selection.mixture_fits.columns import Variable
from analysis.selection.mixture_fits.lines import lines
from analysis.selection.mixture_fits.margins import margins
from analysis.selection.mixture_fits.pairs import MOST_COLUMNS, pairs
from analysis.selection.mixture_fits.planes import planes
from analysis.selection.mixture_fits.profiles import profiles, selected_profile
from analysis.selection.mixture_fits.uncertainty import class_table, uncertainty

_COLOURS = (
    "A colour means the same component in every figure, numbered as in the estimates. In a fit of another "
    "size, a component has the colour of the selected one with which it shares most rows."
)
_CLASSES = (
    "A row's class is its most probable component, and its uncertainty is 1 − that probability. Both take "
    "the estimates as exact."
)


def _continuous(classes: Classes) -> list[Variable]:
    """The measurements, less those with so few values that they are better seen as items."""
    return [one for one in classes.variables if one.is_measured and not one.step]


def _of_each_size(classes: Classes) -> Figure:
    if classes.selection.y is not None:
        return lines(classes)
    continuous = _continuous(classes)
    if len(shown := continuous or classes.variables) == 1:
        return margins(classes, shown[0])
    return planes(classes) if continuous else profiles(classes)


def plot(selection: Findings, view: View) -> Canvas:
    return _of_each_size(Classes(selection, view)).figure


def sections(selection: Findings) -> list[Section]:
    classes, is_split = Classes(selection), selection.selected > 1
    inputs = selection.predictor.specification.inputs
    blocks: list[Block] = [Paragraph(_CLASSES), class_table(classes)] if is_split else []
    if len(classes.variables) > (2 if inputs else 1):
        blocks.append(pairs(classes))
    if is_split and len(classes.variables) > MOST_COLUMNS and not inputs and _continuous(classes):
        blocks.append(selected_profile(classes))
    if is_split:
        blocks.append(uncertainty(classes))
    fits: list[Block] = [Paragraph(_COLOURS), _of_each_size(classes)]
    if not is_split:
        return [Section("Fits", [*fits, *blocks])]
    return [Section("Fits", fits), Section("Classes", blocks)]

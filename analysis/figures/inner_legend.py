"""A legend within its axes, where it can touch no neighbour, and clear of the data."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.legend import Legend
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from analysis.figures.style import Entries, handles
from analysis.figures.text import Font

# Shares of the axes' height: the most for a legend with optional parts, and for any.
_COMFORTABLE, _TALLEST = 0.45, 0.7
_SLACK = 1.08  # a layout engine may yet shrink the axes
_CORNERS: tuple[Any, ...] = ("upper left", "upper right", "lower right", "lower left")
_STYLE: dict[str, Any] = {
    "handlelength": 1.4,
    "handletextpad": 0.5,
    "columnspacing": 1.0,
    "labelspacing": 0.25,
}
_STYLE |= {"borderpad": 0.1, "borderaxespad": 0.3, "frameon": False}
_HANDLE, _BETWEEN = 1.9, 1.0  # ems


def _made(
    ax: Axes, entries: Entries, font: Font, across: float, lines: int | None = None
) -> tuple[Legend, float, float]:
    """The legend, and its width and height as shares of the axes'."""
    room = across - 0.8 * font.size
    inner = room - _HANDLE * font.size
    names = [font.shorten(name, inner, lines) for name in entries] if lines else []
    if len(set(names)) < len(entries):  # shortened names must still tell the curves apart
        names = [font.wrap(name, inner) for name in entries]
    columns = font.columns(names, room + _BETWEEN * font.size, _HANDLE + _BETWEEN)
    legend = ax.legend(handles(entries), names, loc="upper left", ncols=columns, fontsize=font.size, **_STYLE)
    legend.set_in_layout(False)
    for text in legend.get_texts():
        font.apply(text)
    box, margin = legend.get_window_extent(), 0.8 * font.size * ax.figure.dpi / 72
    return legend, (box.width + margin) * 72 / ax.figure.dpi / across, (box.height + margin) / ax.bbox.height


def _drawn(ax: Axes) -> Iterator[Path]:
    """Whatever a legend should not cover, in the axes' coordinates."""
    ax.get_xlim(), ax.get_ylim()  # which settles any pending change of the limits
    to_axes = ax.transAxes.inverted()
    for line in ax.lines:
        path = line.get_path()
        if line.get_linestyle() == "None":
            path = Path(path.vertices, np.full(len(path), Path.MOVETO))
        if line.get_transform() is not ax.get_xaxis_transform():  # an upright line has no top to clear
            yield path.transformed(line.get_transform() + to_axes)
    for group in ax.collections:
        if isinstance(group, PathCollection):
            points = (group.get_offset_transform() + to_axes).transform(group.get_offsets())
            yield Path(points, np.full(len(points), Path.MOVETO))
        else:
            yield from (path.transformed(group.get_transform() + to_axes) for path in group.get_paths())
    for text in ax.texts:
        corners = text.get_window_extent().transformed(to_axes).corners()
        yield Path(corners[[0, 1, 3, 2, 0]].clip(0, 1))
    for patch in ax.patches:
        if patch.get_zorder() > 0:
            yield patch.get_path().transformed(patch.get_transform() + to_axes)


def _points(ax: Axes) -> np.ndarray:
    """(m, 2): enough points along all that is drawn to tell which boxes it enters."""
    parts = [np.empty((0, 2))]
    for path in _drawn(ax):
        points = np.asarray(path.vertices)
        parts.append(points)
        if 1 < len(points) < 200:
            joined = slice(None) if path.codes is None else np.asarray(path.codes)[1:] == Path.LINETO
            parts.append(np.linspace(points[:-1][joined], points[1:][joined], 30).reshape(-1, 2))
    every = np.concatenate(parts)
    return np.asarray(every[(np.abs(every - 0.5) <= 0.501).all(axis=1)])


def _box(corner: str, width: float, height: float) -> Bbox:
    left, low = -0.01 if "left" in corner else 1 - width, -0.01 if "lower" in corner else 1 - height
    return Bbox.from_bounds(left, low, width + 0.01, height + 0.01)


def place_legend(
    ax: Axes, choices: Sequence[Entries], font: Font, alike: Sequence[Axes] = (), lost: float = 0
) -> None:
    """The first of the `choices` that is small enough, in a free corner or else above the data.

    The axes that are `alike` keep the same vertical range as this one. The layout will yet take `lost`
    points from its width.
    """
    across = ax.bbox.width * 72 / ax.figure.dpi - lost
    for entries in choices:
        legend, width, height = _made(ax, entries, font, across)
        if height <= _COMFORTABLE:
            break
    if height > _TALLEST:
        warnings.warn(
            "The axes are too small for the legend: enlarge them, or give shorter labels", stacklevel=5
        )
        for lines in (2, 1):
            if height > _TALLEST:
                legend, width, height = _made(ax, entries, font, across, lines)
    width, height = _SLACK * width, min(_SLACK * height, 0.85)
    points = _points(ax)
    for corner in _CORNERS:
        if not _box(corner, width, height).count_contains(points):
            legend.set_loc(corner)
            return
    reach: dict[Any, float] = {
        "upper left": points[points[:, 0] <= width, 1].max(initial=0),
        "upper right": points[points[:, 0] >= 1 - width, 1].max(initial=0),
    }
    legend.set_loc(corner := min(reach, key=reach.__getitem__))
    top = (ax.transAxes - ax.transData).transform((0.5, reach[corner] / (1 - height)))[1]
    for own in (ax, *alike):
        own.set_ylim(ax.get_ylim()[0], top)

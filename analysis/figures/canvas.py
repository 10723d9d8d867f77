"""Where a public plot is drawn: a new figure of a given width, or the user's own axes.

A new figure grows to hold its legend. In a user's figure, everything stays with the axes that were given.
"""

import math
import warnings
from collections.abc import Collection, Iterable, Sequence
from numbers import Real
from typing import TypeAlias, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from analysis.figures.inner_legend import place_legend
from analysis.figures.style import WIDTH, Entries, grid, key
from analysis.figures.text import FONT, Font, Spaced, formulas_in

Where: TypeAlias = Axes | Iterable[Axes] | None
NARROW, NARROWEST = 6.0, 2.5  # inches: below the first a figure has smaller type and fewer columns
SMALLEST = 7.0  # points


def _as_list(ax: Where) -> list[Axes]:
    given = (
        [] if ax is None else list(np.ravel(np.array(list(ax) if isinstance(ax, Iterable) else [ax], object)))
    )
    if ax is not None and not (given and all(isinstance(one, Axes) for one in given)):
        raise TypeError(f"ax must be matplotlib axes or a sequence of them, not {type(ax).__name__}")
    return given


def _texts(ax: Axes) -> list[Text]:
    titles = [text for text in ax.get_children() if isinstance(text, Text) and text not in ax.texts]
    return [ax.xaxis.label, ax.yaxis.label, *titles]


class Canvas:
    def __init__(self, ax: Where = None, width: float | None = None) -> None:
        self.given = _as_list(ax)
        if width is not None and self.given:
            raise ValueError("give ax or width, not both: axes have the width of their own figure")
        if width is not None and not (isinstance(width, Real) and NARROWEST <= width <= 50):
            raise ValueError(f"width is in inches, from {NARROWEST} to 50, not {width!r}")
        self._asked, self.width = width, WIDTH if width is None else float(width)
        self.is_narrow = bool(self.given) or self.width < NARROW
        self.axes: list[Axes] = []
        self._shares_y, self._formulas = False, frozenset[str]()
        self._rows: list[str] = []
        self._legends: dict[Axes, Entries] = {}
        self._theirs = {own: [text.get_text() for text in _texts(own)] for own in self.given}

    @property
    def figure(self) -> Figure:
        return cast(Figure, self.axes[0].figure.figure)

    def font(self, size: float) -> Font:
        """A point smaller where room is short. In a user's axes it is their font, with ours for any gaps."""
        family = self.given[0].xaxis.label.get_fontfamily() if self.given else []
        return Font(max(size - self.is_narrow, SMALLEST), (*family, FONT), self._formulas)

    def allow_formulas(self, labels: Collection[str]) -> None:
        self._formulas = formulas_in(labels)

    def panels(
        self, titles: Sequence[str], xlabel: str, ylabel: str, sharey: bool = True, each: str = "curve"
    ) -> list[Axes]:
        """A panel for each title. `each` says what a panel shows, for an error's message."""
        if self.given:
            if len(self.given) != len(titles):
                raise ValueError(
                    f"this plot has a panel for each {each}, so ax must hold {len(titles)} axes, "
                    f"not {len(self.given)}" + ". Pick one curve with analysis.select" * (each == "curve")
                )
            for ax, title in zip(self.given, titles, strict=True):
                ax.set(title=title, xlabel=xlabel, ylabel=ylabel)
            return self.use(self.given, sharey)
        if self.is_narrow:
            columns = 1 if len(titles) <= 3 else 2
            height = 0.6 + math.ceil(len(titles) / columns) * (1.9 if len(titles) == 1 else 1.4)
            axes = grid(titles, xlabel, ylabel, sharey, columns, (self.width, height))
        else:
            axes = grid(titles, xlabel, ylabel, sharey)
        self.use(axes, sharey)
        self.figure.set_figwidth(self._asked or self.figure.get_figwidth())
        return axes

    def use(self, axes: list[Axes], sharey: bool = False) -> list[Axes]:
        """Take on axes that the plot has made itself."""
        self.axes, self._shares_y, self._legends, self._rows = axes, sharey, {}, []
        return axes

    def legend(self, ax: Axes, entries: Entries) -> None:
        """For what only this panel shows."""
        self._legends[ax] = entries

    def name_rows(self, names: Sequence[str]) -> None:
        """Make the vertical axis a list, from the top down. A new figure gets the height that it needs."""
        font, first = self.font(7.5), self.axes[0]
        across = self._room(first)[0] + 45 if self.given else 72 * self.figure.get_figwidth()
        self._rows = [font.wrap(name, 0.45 * across) for name in names]
        for ax in self.axes:
            ax.set_yticks(range(len(names)), self._rows)
            ax.set_ylim(len(names) - 0.3, -0.7)
            ax.tick_params(axis="y", labelsize=font.size)
            for text in ax.get_yticklabels():
                font.apply(text)
        if not self.given and (spec := first.get_gridspec()):
            self.figure.set_figheight(
                0.7 + spec.nrows * (0.4 + max((len(names) + 0.4) * self._row_height() / 72, 0.8))
            )

    def _row_height(self) -> float:
        """In points. Two neighbouring names share the distance between their rows."""
        lines = np.array([1, *(name.count("\n") + 1 for name in self._rows)])
        return float(1.25 * (lines[1:] + lines[:-1]).max() / 2 + 0.2) * self.font(7.5).size

    def finish(self, *choices: Entries) -> Figure:
        """Fit the text and add the key: the first of the `choices`, or in small axes a later, shorter one."""
        for ax in self.axes:
            self._restore_labels(ax)
            self._fit_ticks(ax)
        self._fit_labels()
        if self.given:
            self._align()
            self._keep_inside()
            self._key_inside(choices or [{}])
        else:
            if choices and choices[0]:
                key(self.figure, choices[0], self.font(8.5))
            if self._legends and (engine := self.figure.get_layout_engine()):
                engine.execute(self.figure)
        for ax, entries in self._legends.items():
            place_legend(ax, [entries], self.font(7.5))
        return self.figure

    def _key_inside(self, choices: Sequence[Entries]) -> None:
        first, font = self.axes[0], self.font(8)
        own = self._legends.pop(first, {})
        if merged := [own | entries for entries in choices if own or entries]:
            lost = max(map(font.width, self._rows), default=0) if self.figure.get_layout_engine() else 0
            place_legend(first, merged, font, self.axes[1:] if self._shares_y else [], max(lost - 25, 0))
        if self._rows and self._row_height() * np.ptp(first.get_ylim()) > 1.15 * self._room(first)[1]:
            warnings.warn(
                "The axes are too low for their rows: enlarge them, or give width and no ax", stacklevel=5
            )

    def _restore_labels(self, ax: Axes) -> None:
        """A title or label that the user has set stands, in place of ours."""
        theirs = self._theirs.get(ax, [])
        for place, (text, words) in enumerate(zip(_texts(ax), theirs, strict=False)):
            if words or (place >= 2 and any(theirs[2:])):
                text.set_text(words)

    def _fit_ticks(self, ax: Axes) -> None:
        font = self.font(8.5)
        ax.minorticks_off()
        for axis in (ax.xaxis,) if self._rows else (ax.xaxis, ax.yaxis):
            axis.set_tick_params(labelsize=font.size, labelfontfamily=list(font.family))
            axis.set_major_locator(Spaced(axis.get_major_locator(), font))
            axis.get_offset_text().set_fontsize(font.size)

    def _room(self, ax: Axes) -> tuple[float, float]:
        """The panel's width and height in points: in a new figure, what the layout will leave it."""
        if self.given or not (place := ax.get_subplotspec()):
            return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi
        rows, columns = place.get_geometry()[:2]
        width, height = np.array(ax.figure.bbox.size) * 72 / ax.figure.dpi
        return (width - 32) / columns - (14 if self._shares_y else 32), (height - 32) / rows - 14

    def _fit_labels(self) -> None:
        lines = 1
        for ax in self.axes:
            width, height = self._room(ax)
            for place, text in enumerate(_texts(ax)):
                if not text.get_text() or any(self._theirs.get(ax, [])[place : place + 1]):
                    continue
                font = self.font(9.5 if place < 2 else 8.5 if width > 120 else 8)
                room = height if place == 1 else width / (1.15 if text.get_fontweight() == "bold" else 1)
                text.set_text(font.wrap(text.get_text(), room))
                font.apply(text)
                lines = max(lines, text.get_text().count("\n") + 1 if place >= 2 else 1)
        if not self.given and (spec := self.axes[0].get_gridspec()):
            extra = spec.nrows * max(lines - (1 if self.is_narrow else 2), 0) * 9.5 / 72
            self.figure.set_figheight(self.figure.get_figheight() + extra)

    def _align(self) -> None:
        """One vertical range, without tying the user's axes together."""
        if self._shares_y and len(self.axes) > 1 and not self.axes[0].yaxis_inverted():
            ends = np.array([ax.get_ylim() for ax in self.axes])
            for ax in self.axes:
                ax.set_ylim(ends.min(), ends.max())

    def _keep_inside(self) -> None:
        """The default margins cut the labels off a small figure. If it is all ours, shrink the axes."""
        figure, places = self.figure, [ax.get_subplotspec() for ax in self.axes]
        grids = {place and place.get_topmost_subplotspec().get_gridspec() for place in places}
        alone = set(figure.axes) == set(self.axes) and not (figure.texts or figure.legends or figure.subfigs)
        if figure.get_layout_engine() or not alone or None in grids or len(grids) > 1:
            return
        pad, to_figure = 3 / 72 / np.tile(figure.get_size_inches(), 2), figure.transFigure.inverted()
        boxes = [cast(Bbox, ax.get_tightbbox()).transformed(to_figure) for ax in self.axes]
        within = all(min(box.extents) > 0 and max(box.extents) < 1 for box in boxes)
        if within and all(box.count_overlaps(boxes) == 1 for box in boxes):
            return
        overhangs = [
            np.abs(np.subtract(box.extents, ax.get_position().extents))
            for ax, box in zip(self.axes, boxes, strict=True)
        ]
        inset = (np.max(overhangs, axis=0) + 2 * pad) * [1, 1, -1, -1]
        for ax, place in zip(self.axes, filter(None, places), strict=True):
            (rows, columns), across, down = place.get_geometry()[:2], place.colspan, place.rowspan
            cell = [
                across.start / columns,
                1 - down.stop / rows,
                across.stop / columns,
                1 - down.start / rows,
            ]
            if min((box := Bbox.from_extents(*(cell + inset))).size) > 0:
                ax.set_position(box)
                ax.set_in_layout(True)  # so that a later `tight_layout` still moves it
        self._fit_labels()

"""The mean of sup L_n against log n, with each curve named where it ends.

Where far samples reach beyond all direct ones, further panels show what that scale hides.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from scipy.optimize import isotonic_regression

from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, labelled, told_apart
from analysis.figures.references import parameter_count
from analysis.figures.series import FAR_REACHING, Data, Series, drawable
from analysis.figures.style import (
    INK,
    MEAN,
    SOFT,
    Entries,
    band,
    in_theme,
    less_logs,
    log_axis,
    log_log_axis,
)
from analysis.figures.text import Font
from analysis.growth.fit import Growth
from analysis.growth.laws import FORMULAS
from analysis.summaries import means
from analysis.wording import estimate

DETAIL_HEIGHT = 2.7  # inches
LINE = 11.0  # points from one line of a label to the next
_MARGIN = 150.0  # points for a name, before it is set in bold
_LEADER: dict[str, Any] = {"lw": 0.9, "ls": (0, (1, 2.5))}
_DIRECT_RANGE: dict[str, Any] = {"color": "#e3e6ea", "zorder": 0}
_WILKS: dict[str, Any] = {"color": INK, "lw": 0.9, "ls": (0, (5, 3)), "zorder": 2.5}
_DIRECT_POINT, _FAR_POINT = 4.2, 2.4
_SIZE = "sample size n (log scale)"
_DOUBT = "? = another law also fits"


class _Label(NamedTuple):
    height: float  # where the curve meets the right edge
    name: str
    note: str
    colour: str

    @property
    def points(self) -> float:
        return LINE * (self.name.count("\n") + 1 + bool(self.note) + 0.35)


def _note(curve: Series, fit: Growth | None) -> str:
    parts = []
    if fit is not None:
        law = FORMULAS[fit.law].replace("γ", f"{fit.exponent:.2f}")
        parts.append(law if fit.decisive else f"{law}?")
        if "log" in fit.plausible and np.isfinite(fit.delta_se):
            parts.append(f"δ = {estimate(fit.delta, fit.delta_se)}")
    return ": ".join(filter(None, ["lower bound" * curve.lower_bound, ", ".join(parts)]))


def _draw(ax: Axes, curve: Series, cells: pd.DataFrame, logs: int = 0) -> None:
    """The means in `cells` and the fitted law, less `logs` times log n."""
    cells = cells.assign(
        **{name: cells[name] - logs * np.log(cells["n"]) for name in ("mean", "low", "high")}
    )
    band(ax, cells, "mean", curve.colour, ls="")
    far, face = cells["n"].isin(curve.far_sizes), "white" if curve.lower_bound else curve.colour
    for part, size in ((cells[~far], _DIRECT_POINT), (cells[far], _FAR_POINT)):
        point: dict[str, Any] = {"marker": curve.marker, "ms": size, "mfc": face, "mew": size / _DIRECT_POINT}
        ax.plot(part["n"], part["mean"], color=curve.colour, ls="", zorder=3, **point)
    if (
        curve.growth is not None
        and (least := max(curve.fitted_rows["n"].min(), cells["n"].min())) < cells["n"].max()
    ):
        sizes = np.exp(np.geomspace(np.log(least), np.log(cells["n"].max()), 80))
        width = 0.9 if curve.far_sizes else 1.4
        ax.plot(sizes, curve.growth.predict(sizes) - logs * np.log(sizes), color=curve.colour, lw=width)


def _lead_out(ax: Axes, curve: Series, cells: pd.DataFrame) -> _Label:
    fit, last, largest = curve.growth, float(cells["n"].max()), ax.get_xlim()[1]
    if fit is not None:
        beyond = np.geomspace(last, largest, 40)
        # A power, continued, would dwarf everything that was measured. A law in doubt is not continued.
        continued = fit.decisive and fit.law != "power"
        leader = fit.predict(beyond) if continued else np.full(40, fit.predict(last))
    else:
        beyond, leader = np.array([last, largest]), np.full(2, cells["mean"].iloc[-1])
    ax.plot(beyond, leader, color=curve.colour, **_LEADER)
    return _Label(leader[-1], curve.name, _note(curve, fit), curve.colour)


def _place(ax: Axes, labels: list[_Label], font: Font) -> float:
    """Set the labels in the right margin, as near their curves as they can be without touching.

    Returns the height in inches that the panel needs.
    """
    labels = [label._replace(name=font.wrap(label.name, _MARGIN)) for label in labels]
    labels.sort(key=lambda label: label.height)
    room = np.array([label.points for label in labels])
    axis = max(3.5 * 72, 1.1 * room.sum())
    bottom, top = ax.get_ylim()
    wanted = (np.array([label.height for label in labels]) - bottom) / (top - bottom)
    stacked = (np.cumsum(room) - room / 2) / axis
    centres = stacked + isotonic_regression(wanted - stacked).x.clip(0, 1 - room.sum() / axis)
    for label, start, centre in zip(labels, wanted, centres, strict=True):
        lines = [(line, label.colour, "bold") for line in label.name.splitlines()]
        lines += [(label.note, SOFT, "normal")] * bool(label.note)
        first = centre + (len(lines) - 1) * LINE / 2 / axis
        leader = [1, 1.03, 1.04], [start, first, first]
        ax.plot(*leader, color=label.colour, lw=0.6, transform=ax.transAxes, clip_on=False)
        for index, (text, colour, weight) in enumerate(lines):
            place = 1.05, first - index * LINE / axis
            font.apply(
                ax.text(*place, text, color=colour, weight=weight, va="center", transform=ax.transAxes)
            )
    return float(axis / 72 + 0.85)


def is_far_reaching(series: list[Series]) -> bool:
    return any(
        curve.far_sizes and curve.rows.dropna(subset="value")["n"].max() > FAR_REACHING for curve in series
    )


def _direct(cells: dict[Series, pd.DataFrame]) -> dict[Series, pd.DataFrame]:
    return {curve: own[~own["n"].isin(curve.far_sizes)] for curve, own in cells.items()}


def _details(axes: list[Axes], cells: dict[Series, pd.DataFrame], wilks: set[int]) -> None:
    """After the main panel, the direct range enlarged, if there is room, and the slower terms."""
    direct = _direct(cells)
    sizes = pd.concat(direct.values())["n"]
    main, *enlarged, rest = axes
    for ax in enlarged:
        for curve, own in direct.items():
            if len(own):
                _draw(ax, curve, own)
        for dimension in wilks:
            ax.axhline(dimension / 2, **_WILKS)
        log_axis(ax, sizes)
        ax.set(title="Sampled directly", xlabel=_SIZE, ylabel=MEAN, ylim=(min(0, ax.dataLim.y0), None))
    far = {curve: own[own["n"] >= 10] for curve, own in cells.items() if is_far_reaching([curve])}
    for curve, own in far.items():
        _draw(rest, curve, own, curve.whole_logs)
    log_log_axis(rest, pd.concat(far.values())["n"])
    logs, *others = {curve.whole_logs for curve in far}
    rest.set_title("The slower terms" + " (k is δ, rounded)" * bool(others))
    rest.set(xlabel="sample size n (log log scale)", ylabel=less_logs("mean", "k" if others else logs))
    for ax in (main, rest) if len(sizes) else ():
        ax.axvspan(ax.get_xlim()[0], float(sizes.max()), lw=0, **_DIRECT_RANGE)


def wilks_dimensions(series: list[Series]) -> set[int]:
    """The degrees of freedom of the χ² lines: none if no curve has a known number of parameters."""
    regular = [curve for curve in series if curve.settings.get("model") == "regular"]
    counts = {count for curve in regular or series if (count := parameter_count(curve.settings))}
    return counts if regular or not counts else {max(counts)}


def _key_entries(series: list[Series]) -> dict[str, dict[str, Any]]:
    """Enough to read the figure without its caption."""
    entries: dict[str, dict[str, Any]] = {}
    if not all(curve.lower_bound for curve in series):
        entries["mean"] = {"marker": "o", "ms": 4.2, "ls": ""}
    if any(curve.lower_bound for curve in series):
        entries["lower bound"] = {"marker": "o", "ms": 4.2, "ls": "", "mfc": "white"}
    if any(curve.far_sizes for curve in series):
        entries["far sample"] = {"marker": "o", "ms": _FAR_POINT, "ls": ""}
    if is_far_reaching(series) and any(len(curve.far_sizes) < curve.rows["n"].nunique() for curve in series):
        entries["sampled directly"] = {"lw": 8, "solid_capstyle": "butt"} | _DIRECT_RANGE
    entries["95% band"] = {"lw": 6, "alpha": 0.25, "solid_capstyle": "butt"}
    if any(curve.growth for curve in series):
        entries |= {"fitted law": {}, "not simulated": _LEADER}
    return entries


def _make_axes(canvas: Canvas, details: int) -> GridSpec | None:
    """The main panel, and up to so many others. Returns the grid, if those stand in a row below it."""
    if canvas.is_narrow:
        count = min(len(canvas.given) or 3, 1 + details)
        canvas.panels([""] * count, _SIZE, MEAN, sharey=False, each="view")[0].set_xlabel(_SIZE)
        if not canvas.given:
            canvas.figure.set_figheight(canvas.figure.get_figheight() + 0.4 * details)
        return None
    figure = Figure(figsize=(canvas.width, 4.0), layout="constrained")
    grid = figure.add_gridspec(2) if details else None
    main = (figure.add_subfigure(grid[0]) if grid else figure).add_subplot(xlabel=_SIZE, ylabel=MEAN)
    canvas.use(
        [main, *(figure.add_subfigure(grid[1]).subplots(1, details, squeeze=False)[0] if grid else ())]
    )
    return grid


def _legends(series: list[Series], wilks: set[int], shaded: bool) -> list[Entries]:
    """The curves' names in a legend, with less and less beside them."""
    marks = [
        {"color": curve.colour, "marker": curve.marker, "mfc": "white" if curve.lower_bound else curve.colour}
        for curve in series
    ]
    notes = ["" if curve.is_renamed else _note(curve, curve.growth) for curve in series]
    noted = [
        f"{curve.name}: {note}" if note else curve.name for curve, note in zip(series, notes, strict=True)
    ]
    lines: Entries = {f"mean of χ²({d}) / 2": _WILKS for d in sorted(wilks)}
    signs = _key_entries(series)
    needed = {
        name: line
        for name, line in signs.items()
        if name == "lower bound" or (shaded and name == "sampled directly")
    }
    doubt: Entries = {_DOUBT: {"ls": ""}} if any("?" in note for note in notes) else {}
    full, brief = (
        dict(zip(names, marks, strict=True)) for names in (noted, [curve.name for curve in series])
    )
    bound = {name: line for name, line in needed.items() if name == "lower bound"}
    return [full | lines | needed | doubt, brief | lines | needed, brief | lines | bound]


@in_theme
def plot_growth(
    table: Data,
    dimension: int | None = None,
    *,
    ax: Where = None,
    labels: Labels = None,
    width: float | None = None,
) -> Figure:
    """Mean sup L_n against n, with 95% bands, the best-fitting law of each curve, and the mean of χ² / 2.

    Open markers are lower bounds, small ones far samples, and "?" marks a law that the data do not tell
    from its rivals. With far samples beyond n = 1e9, panels below show the direct range and the slower terms.
    `dimension` is that of χ²: by default the regular model's, or else the largest number of parameters.
    A single `ax` gets the first panel, and a second the slower terms; three get all.
    """
    canvas = Canvas(ax, width)
    series = labelled(canvas, drawable(table), labels)
    if in_legend := canvas.is_narrow:
        series = told_apart(series)
    cells = {curve: means(curve.rows).dropna(subset="mean") for curve in series}
    wilks = wilks_dimensions(series) if dimension is None else {dimension}
    details = is_far_reaching(series) * (1 + (pd.concat(_direct(cells).values())["n"].nunique() > 1))
    halves = _make_axes(canvas, details)
    main, *others = axes = canvas.axes
    log_axis(main, pd.concat([curve.rows["n"] for curve in series]))
    for curve, own in cells.items():
        _draw(main, curve, own)
    ends = [] if in_legend else [_lead_out(main, curve, own) for curve, own in cells.items()]
    for d in sorted(wilks):
        main.axhline(d / 2, **_WILKS)
    heights = [*(end.height for end in ends), *(d / 2 for d in wilks)]
    main.set_ylim(min(0, main.dataLim.y0), max(main.get_ylim()[1], 1.05 * max(heights, default=0)))
    main.locator_params(axis="y", steps=[1, 2, 5, 10])
    if others:
        _details(axes, cells, wilks)
    if in_legend:
        return canvas.finish(*_legends(series, wilks, bool(others)))
    height = _place(main, _with_wilks(ends, series, wilks), canvas.font(8.5))
    if halves:
        halves.set_height_ratios([height, DETAIL_HEIGHT])
    canvas.figure.set_figheight(height + DETAIL_HEIGHT * bool(others))
    if any(curve.growth and not curve.growth.decisive for curve in series):
        main.annotate(_DOUBT, (1.05, 0), (0, -26), "axes fraction", "offset points", color=SOFT, size=8)
    return canvas.finish(_key_entries(series))


def _with_wilks(ends: list[_Label], series: list[Series], wilks: set[int]) -> list[_Label]:
    """Each χ² line gets a label, or a remark in that of the regular model which follows it."""
    ends = list(ends)
    for d in sorted(wilks):
        regular = {"model": "regular", "dimension": d}
        if own := [at for at, curve in enumerate(series) if regular.items() <= curve.settings.items()]:
            ends[own[0]] = ends[own[0]]._replace(note=f"{ends[own[0]].note} (dashed: χ² mean)".strip())
        else:
            ends.append(_Label(d / 2, f"Mean of χ²({d}) / 2", "", INK))
    return ends

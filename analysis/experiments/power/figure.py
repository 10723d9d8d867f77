"""Power against n, or against the effect where only that varies."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from analysis.experiments.power.table import power, tested_model
from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, renamed
from analysis.figures.series import MARKERS, PALETTE, curve_name
from analysis.figures.style import DASHED, Entries, in_theme, probability_axis, size_axis
from analysis.wording import size_text

_SHAPES = {"smooth": "Smooth signal", "spike": "Spike"}


def with_names(data: pd.DataFrame) -> pd.DataFrame:
    """A `power` table with names: `test`, `unbounded`, `shape`, and with its effect `signal`."""
    columns = data.columns[: data.columns.get_loc("n")]
    rows = [{name: row[name] for name in columns if pd.notna(row[name])} for row in data.to_dict("records")]
    tests = list(map(tested_model, rows))
    distinct = [test for place, test in enumerate(tests) if test not in tests[:place]]
    own = dict.fromkeys(row["alternative"] for row in rows if row.get("alternative", "spike") not in _SHAPES)
    shapes = _SHAPES | {shape: f"Your network {place}" for place, shape in enumerate(own, 1)}

    def names(row: dict[str, Any], test: dict[str, Any]) -> dict[str, Any]:
        free = {name: value for name, value in test.items() if name != "bound"}
        shape, rate = shapes.get(row.get("alternative", ""), ""), " / √n" * bool(row.get("shrinking"))
        effect = f"effect {row['effect']:g}{rate}" if "effect" in row else ""
        return {
            "test": curve_name(test, distinct),
            "unbounded": curve_name(free, distinct) if "bound" in test and free in distinct else None,
            "shape": f"{shape}, effect{rate}" if rate else shape,
            "signal": ", ".join(filter(None, [shape, effect])),
        }

    return data.assign(**pd.DataFrame(map(names, rows, tests), index=data.index))


@in_theme
def plot_power(
    data: pd.DataFrame, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """From replicates or their `power` table: a curve for each test, and a panel for each signal or n."""
    data, canvas = data if "power" in data else power(data), Canvas(ax, width)
    data = (data if "signal" in data else with_names(data)).dropna(subset="power")
    by_effect = "effect" in data and data["n"].nunique() < data.groupby("shape")["effect"].nunique().max()
    along = "effect" if by_effect else "n"
    titles = (
        (data["shape"] + ", n = " + data["n"].map(size_text)).str.lstrip(", ")
        if by_effect
        else data["signal"]
    )
    xlabel, each = ("effect", "shape and n") if by_effect else ("sample size n", "signal")
    axes = canvas.panels(list(titles.unique()), xlabel, "power", each=each)
    lines: Entries = {
        test: {"color": PALETTE[place % len(PALETTE)], "marker": MARKERS[place % len(MARKERS)]}
        for place, test in enumerate(data["test"].unique())
    }
    for panel, (_, rows) in zip(axes, data.groupby(titles, sort=False), strict=True):
        for test, cells in rows.sort_values(along).groupby("test"):
            places = cells[along].to_numpy(float)
            panel.vlines(places, cells["low"], cells["high"], color=lines[test]["color"], lw=1, alpha=0.6)
            panel.plot(places, cells["power"], **lines[test])
        panel.axhline(rows["level"].iloc[0], **DASHED)
        probability_axis(panel)
        if not by_effect:
            size_axis(panel, rows["n"])
    return canvas.finish(
        dict(zip(renamed(canvas, lines, labels), lines.values(), strict=True)) | {"level": DASHED}
    )

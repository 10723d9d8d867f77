"""The further measures of a user's own model, or of a file from elsewhere: their means against n."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from analysis.figures import plot_means
from analysis.figures.series import Series
from analysis.report.blocks import figures
from analysis.report.document import Block, Section, Table, format_cell
from analysis.report.run import Run
from analysis.summaries import means
from analysis.tables import LARGEST_VALUE, curves
from analysis.tables.columns import measure_name
from analysis.wording import to_error

POSITION = 46
WITH_ALTERNATIVES = True
MEASURES_IN_A_FIGURE = 6
# A user's unit gets these from a setting. Their own section says where a mean only reflects the cap.
_GENERALISATION = ("generalisation", "generalisation_se", "capped")


def _own_curves(run: Run) -> Iterator[tuple[Series, list[str]]]:
    """Each such curve with its measures as rows, and their names. A user's model is named FILE:FUNCTION."""
    for study, table in run.tables.items():
        for curve, (_, rows) in zip(run.series[study], curves(table), strict=True):
            is_own = "model" not in curve.settings or ":" in str(curve.settings["model"])
            ours = _GENERALISATION if curve.settings.get("with_generalisation") else ()
            measures = (name for name in table.attrs.get("measures", ()) if is_own and name not in ours)
            if names := [name for name in measures if rows[name].notna().any()]:
                yield replace(curve, rows=rows[["n", "value", *names]]), names


def _averageable(curve: Series, names: list[str]) -> Series:
    """One infinite measure leaves its n without a mean, since that of the rest would be too low."""
    rows = curve.rows
    wild = (rows[names].abs() > LARGEST_VALUE).groupby(rows["n"]).transform("any")
    return replace(curve, rows=rows.assign(**{name: rows[name].mask(wild[name]) for name in names}))


def _means(curve: Series, name: str) -> pd.DataFrame:
    cells = means(pd.DataFrame({"n": curve.rows["n"], "value": curve.rows[name]}))
    cells.insert(0, "measure", measure_name(name))
    cells.insert(0, "curve", curve.name)
    return cells.rename(columns={"failures": "missing"})


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts or not (found := [(_averageable(*own), own[1]) for own in _own_curves(run)]):
        return
    data = pd.concat([_means(curve, name) for curve, names in found for name in names], ignore_index=True)
    readable = {
        "Model": data["curve"],
        "Measure": data["measure"],
        "n": data["n"],
        "Mean": [to_error(r.mean, r.se) if r.se > 0 else format_cell(r.mean) for r in data.itertuples()],
        "Replicates": data["replicates"],
        "Missing": data["missing"],
    }
    caption = (
        "The mean of each measure, ± its Monte Carlo standard error, over the replicates that have it. "
        f"If one is infinite or beyond {LARGEST_VALUE:g}, all at that n count as missing."
    )
    blocks: list[Block] = []
    drawn = [curve for curve, _ in found if curve.has("value")]
    columns = list(dict.fromkeys(name for curve, names in found for name in names if curve.has(name)))
    for page, first in enumerate(range(0, len(columns), MEASURES_IN_A_FIGURE), 1):
        part = columns[first : first + MEASURES_IN_A_FIGURE]
        having = [curve for curve in drawn if any(map(curve.has, part))]
        text = "The mean of each measure against n, in 95% bands."
        blocks += figures("own-measures" + f"-set-{page}" * (page > 1), text, partial(_plot, part), having)
    yield Section(
        "Your own measures", [*blocks, Table("own-measures", caption, data, pd.DataFrame(readable))]
    )


def _plot(columns: list[str], drawn: list[Series]) -> Figure:
    return plot_means(drawn, [name for name in columns if any(curve.has(name) for curve in drawn)])

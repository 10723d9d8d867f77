"""The curves of a table, each with the name, colour and marker that it has in every figure."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import pandas as pd

from analysis.growth.fit import Growth, fit_growth
from analysis.tables import LARGEST_VALUE, check, curves, has_far_rows, is_exact
from analysis.wording import distinguishing, subject

# After Okabe and Ito's palette, which readers with colour blindness can tell apart.
COLOURS = {
    "network": "#d55e00",
    "bell": "#cc6ba0",
    "interval": "#0072b2",
    "steps": "#009e73",
    "residual-step": "#3fa3d6",
    "hartigan": "#c98a00",
    "regular": "#5f6670",
}
_OTHER_COLOURS = ("#332288", "#882255", "#777722", "#117733", "#8c564b", "#aa4499")
PALETTE = ("#d55e00", "#0072b2", "#009e73", "#cc6ba0", "#c98a00", "#332288", "#3fa3d6")
MARKERS = "osD^vPX<>*"
# A perfect fit has mean L_n = n / 2. A small sample that reaches this share of it bends the curve.
SMALL, SATURATED = 100, 2 / 3
ENOUGH_REPLICATES = 50
FAR_REACHING = 1e9  # beyond this n, log n dwarfs everything else that a figure shows


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    settings: dict[str, Any]
    rows: pd.DataFrame  # without the settings
    marker: str
    is_renamed: bool = False  # by the user, whose label is shown as it is
    own_colour: str = ""

    @property
    def colour(self) -> str:
        if self.own_colour:
            return self.own_colour
        if "curve" in self.settings:
            return _OTHER_COLOURS[MARKERS.index(self.marker) % len(_OTHER_COLOURS)]
        model = str(self.settings.get("model", ""))
        return COLOURS.get(model, _OTHER_COLOURS[zlib.crc32(model.encode()) % len(_OTHER_COLOURS)])

    @property
    def lower_bound(self) -> bool:
        """Whether the table says that some value is only what a search found."""
        return "exact" in self.rows and not is_exact(self.rows)

    @property
    def label(self) -> str:
        return f"{self.name} (lower bound)" if self.lower_bound and not self.is_renamed else self.name

    @cached_property
    def fitted_rows(self) -> pd.DataFrame:
        """The rows that a growth law is fitted to: all but the saturated sizes, if that leaves three."""
        rows = self.rows.loc[self.rows["n"] >= 2, ["n", "value"]]
        level = rows.groupby("n")["value"].transform("mean")
        free = rows[~((rows["n"] < SMALL) & (level > SATURATED * rows["n"] / 2))]
        return free if free.dropna()["n"].nunique() >= 3 else rows

    @cached_property
    def growth(self) -> Growth | None:
        """The fitted growth, if the curve has the sizes and replicates for one."""
        sizes = self.fitted_rows.dropna()["n"]
        return fit_growth(self.fitted_rows) if sizes.nunique() >= 2 and len(sizes) >= 3 else None

    @cached_property
    def well_measured(self) -> list[int]:
        """The sizes, rising, with enough replicates to show a distribution; all of them if none has."""
        counts = self.rows.dropna(subset="value").groupby("n").size()
        return counts.index[counts >= ENOUGH_REPLICATES].tolist() or counts.index.tolist()

    @cached_property
    def far_sizes(self) -> list[int]:
        """The sizes, rising, at which some row is a far sample."""
        if not has_far_rows(self.rows):
            return []
        return sorted(self.rows.loc[self.rows["drawn"].isin(["far"]), "n"].unique().tolist())

    @property
    def whole_logs(self) -> int:
        """The multiple of log n that figures take off to show the rest: δ, rounded, if n reaches far."""
        fit = self.growth if self.rows["n"].max() > FAR_REACHING else None
        return round(fit.delta) if fit is not None and "log" in fit.plausible and fit.delta > 0 else 0

    def has(self, column: str) -> bool:
        return column in self.rows and bool(self.rows[column].notna().any())


Data: TypeAlias = pd.DataFrame | list[Series]


def curve_name(settings: dict[str, Any], every: list[dict[str, Any]]) -> str:
    """The curve in words, then each setting that tells it from the others with the same words."""
    namesakes = [other for other in every if subject(other) == subject(settings)]
    return ", ".join([subject(settings), *distinguishing(settings, namesakes)])


def split(table: pd.DataFrame, earlier: Iterable[Series] = (), measures: Iterable[str] = ()) -> list[Series]:
    """Every curve of the table, even one whose replicates all failed, in markers that `earlier` left free."""
    check(table)
    if further := [name for name in measures if name != "value"]:
        table = table.copy(deep=False)
        table.attrs["measures"] = [*table.attrs.get("measures", ()), *further]
    columns = list(dict.fromkeys(["n", "value", "exact", "drawn", "upper", "restarts", *further]))
    found = list(curves(table))
    every = [settings for settings, _ in found]
    seen = Counter(curve.settings.get("model") for curve in earlier)
    series = []
    for settings, rows in found:
        marker = MARKERS[seen[settings.get("model")] % len(MARKERS)]
        seen[settings.get("model")] += 1
        kept = rows.filter([name for name in columns if name not in settings])
        for name in {"upper", "restarts"} & set(kept):
            if (pd.to_numeric(kept[name], errors="coerce").abs() > LARGEST_VALUE).any():
                kept = kept.drop(columns=name)  # an infinite bound, say: it has no mean to show
        series.append(Series(curve_name(settings, every), settings, kept, marker))
    return series


def drawable(data: Data, column: str = "value") -> list[Series]:
    """The curves that have `column`, from a table or from curves that are already split."""
    series = data if isinstance(data, list) else split(data)
    if not (kept := [curve for curve in series if curve.has(column) and curve.has("value")]):
        raise ValueError(f"nothing to draw: no replicate has a number in column {column!r}")
    return kept

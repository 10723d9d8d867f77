"""The selected model's estimates, as a table for readers."""

import math
from collections.abc import Sequence

import pandas as pd

from asymptotics.selection.ladder import Estimate

NO_ERROR = "A value without ± was held fixed, lies at a bound, or is not determined by the data."


def with_error(value: float, error: float) -> str:
    """To the second digit of the error, and to at most six digits."""
    if not math.isfinite(value):
        return "–"
    if not math.isfinite(error) or error <= 1e-6 * abs(value):
        return f"{value:.6g}"
    decimals = 1 - math.floor(math.log10(error))
    if decimals > 7 or decimals < -5:
        return f"{value:.{max(1, decimals + math.floor(math.log10(abs(value) or error)))}e} ± {error:.1e}"
    return f"{round(value, decimals):z.{max(decimals, 0)}f} ± {round(error, decimals):.{max(decimals, 0)}f}"


def side_by_side(estimates: Sequence[Estimate], part: str) -> pd.DataFrame:
    """A row for each parameter, and a column for each component, unit or segment. Shared ones come last."""
    rows: dict[str, dict[str, str]] = {}
    for one in sorted(estimates, key=lambda one: one.part is None):
        name = one.parameter if one.column is None else f"{one.column}: {one.parameter}"
        heading = "shared" if one.part is None else f"{part} {one.part}"
        rows.setdefault(name, {})[heading] = with_error(one.value, one.standard_error)
    parts = sorted({one.part for one in estimates if one.part})
    headings = [*(f"{part} {k}" for k in parts), *["shared"] * any(one.part is None for one in estimates)]
    return pd.DataFrame(rows.values(), pd.Index(rows, name="estimate"), headings).fillna("").reset_index()

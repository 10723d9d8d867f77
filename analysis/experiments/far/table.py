"""Far samples against direct ones, and against themselves with a finer net."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd
from scipy import stats

from analysis.figures.series import curve_name
from analysis.summaries import mean_with_error
from analysis.tables import curves, is_exact
from asymptotics.numerics.checks import Floats

EXACT_GOAL, SEARCHED_GOAL = 0.05, 0.1
FEWEST_REPLICATES = 10


class Pair(NamedTuple):
    """One model's values at one n, from each sampler."""

    name: str
    n: int
    exact: bool
    direct: Floats
    far: Floats


def _named(table: pd.DataFrame, shown: str = "") -> Iterator[tuple[str, dict[str, Any], pd.DataFrame]]:
    """Each curve's name, settings and rows. No name has the setting `shown`, which gets its own column."""
    found = list(curves(table))
    every = [{key: settings[key] for key in settings if key != shown} for settings, _ in found]
    return ((curve_name(own, every), *curve) for own, curve in zip(every, found, strict=True))


def pairs(table: pd.DataFrame) -> Iterator[Pair]:
    if "drawn" not in table or "sampler" not in table:
        return
    for name, _, curve in _named(table.dropna(subset="value").drop(columns="sampler")):
        for n, cell in curve.groupby("n"):
            direct, far = (cell.loc[cell["drawn"] == way, "value"].to_numpy() for way in ("direct", "far"))
            if min(len(direct), len(far)) >= FEWEST_REPLICATES:
                yield Pair(name, int(n), is_exact(cell), direct, far)


def _finding(size: float, se: float, goal: float) -> str:
    return "within" if size <= goal else "beyond" if size - 2 * se > goal else "cannot decide"


def agreement(found: list[Pair]) -> pd.DataFrame:
    """`difference` is the far mean less the direct one; `distance` and `p` are Kolmogorov and Smirnov's."""
    records: list[dict[str, Any]] = []
    for pair in found:
        direct, far = mean_with_error(pair.direct), mean_with_error(pair.far)
        difference, se = far["mean"] - direct["mean"], math.hypot(direct["se"], far["se"])
        goal, test = EXACT_GOAL if pair.exact else SEARCHED_GOAL, stats.ks_2samp(pair.direct, pair.far)
        records.append(
            {"curve": pair.name, "n": pair.n, "direct": direct["mean"], "direct_se": direct["se"]}
            | {"difference": difference, "se": se, "goal": goal}
            | {"finding": _finding(abs(difference), se, goal), "distance": test.statistic, "p": test.pvalue}
            | {"direct_replicates": len(pair.direct), "far_replicates": len(pair.far)}
        )
    return pd.DataFrame(records)


def refinement_gains(table: pd.DataFrame) -> pd.DataFrame:
    """`gain` is the mean of the value less `unrefined`, which is from the same sample."""
    if "unrefined" not in table:
        return pd.DataFrame()
    records = []
    for name, settings, curve in _named(table.dropna(subset="unrefined"), "refinement"):
        for n, cell in curve.groupby("n"):
            gain = mean_with_error((cell["value"] - cell["unrefined"]).to_numpy())
            records.append(
                {"curve": name, "n": n, "refinement": int(settings["refinement"])}
                | {"gain": gain["mean"], "se": gain["se"], "high": gain["high"], "replicates": len(cell)}
            )
    return pd.DataFrame(records)

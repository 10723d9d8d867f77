"""The power of each test in a run, and what unbounded weights cost against bounded ones."""

import math
from collections.abc import Iterator

import pandas as pd

from analysis.experiments.power.figure import plot_power, with_names
from analysis.experiments.power.table import LEVEL, power_table
from analysis.report.appendices import TESTS
from analysis.report.blocks import estimates
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.tables import curves
from analysis.tables.alternatives import is_alternative
from analysis.wording import estimate, size_text

POSITION, APPENDIX = 44.6, TESTS
WITH_ALTERNATIVES = True
MOST_PANELS = 12
_OPENING = (
    f"Each test rejects when sup Lₙ exceeds its own simulated {LEVEL:.0%} critical value at that n. The data "
    "have a signal that the null lacks. The smooth signal is a wide bell, and the spike a bell a hundredth "
    "as wide. For uniform inputs the effect is the signal's root mean square."
)


def _named(table: pd.DataFrame) -> pd.DataFrame:
    """`power_table`, with names for each test, for the same without a bound, and for each signal."""
    if not any(is_alternative(settings) for settings, _ in curves(table)):
        return pd.DataFrame()
    return with_names(power_table(table))


def _costs(data: pd.DataFrame) -> pd.DataFrame:
    """Each bounded test beside the same model without its bound."""
    kept = data[data["effect"] != 0].dropna(subset="power").drop_duplicates(["test", "signal", "n"])
    free = kept[["test", "signal", "n", "power", "se"]].rename(columns={"test": "unbounded"})
    both = kept.dropna(subset="unbounded").merge(
        free, on=["unbounded", "signal", "n"], suffixes=("", "_free")
    )
    both["loss"] = both["power"] - both["power_free"]
    both["loss_se"] = list(map(math.hypot, both["se"], both["se_free"]))
    return both[["test", "signal", "n", "power", "se", "power_free", "se_free", "loss", "loss_se"]]


def _finding(costs: pd.DataFrame) -> str:
    last = costs[costs["n"] == costs["n"].max()]
    extremes = last.loc[list(dict.fromkeys([last["loss"].idxmax(), last["loss"].idxmin()]))]
    cases = " ".join(
        f"{row.signal}: {estimate(row.power_free, row.se_free)} against {estimate(row.power, row.se)}."
        for row in extremes.itertuples()
    )
    worse, better = ((sign * costs["loss"] > 2 * costs["loss_se"]).sum() for sign in (1, -1))
    return (
        f"By more than two standard errors, the full supremum has less power than bounded weights in {worse} "
        f"of {len(costs)} cases, and more in {better}. At n = {size_text(last['n'].iloc[0])} the largest and "
        f"smallest differences follow, with the power of the full supremum first. {cases}"
    )


def _blocks(data: pd.DataFrame) -> Iterator[Block]:
    yield Paragraph(_OPENING)
    if lacking := int((data["null_replicates"] == 0).sum()):
        text = (
            f"That is so in {lacking} of {len(data)} cases. Extend the sweep with effect = 0 at the same n."
        )
        yield Paragraph(text, "Power needs null replicates.", note=True)
    if len(costs := _costs(data)):
        yield Paragraph(_finding(costs), "What the divergence costs.")
    if len(known := data.dropna(subset="power")):
        cases = known[["shape", "n", "signal"]].drop_duplicates()
        if min(cases["signal"].nunique(), len(cases[["shape", "n"]].drop_duplicates())) <= MOST_PANELS:
            yield Figure("test-power", "Power, with 95% intervals.", plot_power(known))
    readable = {
        "Test": data["test"],
        "Signal": data["signal"],
        "n": data["n"],
        "Critical value": estimates(data, "critical", "critical_se"),
        "Power": estimates(data, "power"),
        "Replicates": data["replicates"],
        "Null replicates": data["null_replicates"],
        "Failed": data["failures"] + data["null_failures"],
    }
    caption = "Power, and at effect 0 the size. Its standard error includes that of the critical value."
    yield Table("test-power", caption, data.drop(columns=["unbounded", "shape"]), pd.DataFrame(readable))
    if len(costs):
        readable = {
            "Bounded test": costs["test"],
            "Signal": costs["signal"],
            "n": costs["n"],
            "Power": estimates(costs, "power"),
            "Without the bound": estimates(costs, "power_free", "se_free"),
            "Loss": estimates(costs, "loss", "loss_se"),
        }
        yield Table("power-loss", "The power lost by lifting the bound.", costs, pd.DataFrame(readable))


def sections(run: Run) -> Iterator[Section]:
    if found := [data for table in run.tables.values() if "effect" in table and len(data := _named(table))]:
        yield Section("Power", list(_blocks(pd.concat(found, ignore_index=True))))

"""What `asymptotics sweep` prints: a line for each model, choice of settings and n."""

import math

import numpy as np
import pandas as pd

from analysis.tables import has_far_rows
from analysis.wording import FAR_SAMPLES
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import size_label
from simulations.sweeps.quotas import standard_deviation
from simulations.sweeps.study import Study

LARGEST_FIXED = 1e9


def _mean_and_error(values: Floats) -> tuple[float, float]:
    if not len(values := values[~np.isnan(values)]):
        return math.nan, math.nan
    varies = values.max() > values.min()  # equal values show no error
    error = standard_deviation(values) / math.sqrt(len(values)) if varies else math.nan
    return float((values / len(values)).sum()), error


def summary(table: pd.DataFrame, design: Study) -> str:
    others = {model.name: model.summary for model in design.models.values() if not model.is_supremum}
    settings = table.columns[1 : table.columns.get_loc("n")]
    within = table.groupby("model", sort=False)  # where a setting that is left out tells curves apart too
    varied = [
        name
        for name in settings
        if table[name].nunique(dropna=name != "sampler") > 1
        or within[name].nunique(dropna=False).max() > 1
        or name == "truth"
    ]
    # Cells go by number, and their settings stay apart, since a setting may be called `mean` or `failed`.
    cell = table.groupby(["model", *varied, "n"], dropna=False, sort=False).ngroup()
    names = table.loc[~cell.duplicated(), ["model", *varied, "n"]].reset_index(drop=True)
    names["n"] = [size_label(n, "") for n in names["n"]]
    cells, values = table.groupby(cell, sort=False), table["value"].to_numpy()
    counts = cells.agg(replicates=("value", "size"), failed=("error", "count"))
    figures = pd.DataFrame(
        [_mean_and_error(values[cells.indices[number]]) for number in counts.index],
        counts.index,
        ["mean" if others else "mean L_n", "s.e."],
    )
    exact = (table["exact"] | table["value"].isna()).groupby(cell, sort=False).all()
    kinds = exact.map({True: "exact", False: "a lower bound"}).where(counts["failed"] < counts["replicates"])
    figures["value is"] = np.where(names["model"].isin(others), "see below", kinds)
    if far := has_far_rows(table):
        figures["drawn"] = cells["drawn"].first().where(cells["drawn"].nunique() == 1, "both")

    def digits(number: float) -> str:
        return f"{number:.5g}" if others or abs(number) > LARGEST_FIXED else f"{number:.3f}"

    parts = (
        part.reset_index(drop=True).dropna(axis="columns", how="all") for part in (names, counts, figures)
    )
    text = pd.concat(parts, axis="columns").to_string(index=False, float_format=digits, na_rep="-")
    notes = [*(f"{name}: {value}" for name, value in others.items()), *[FAR_SAMPLES] * far]
    return "\n\n".join([text.replace("<NA>", "   -"), *notes])

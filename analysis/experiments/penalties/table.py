"""The paper's Tables 1 and 2: its figures, and ours with lambda chosen on the pilot data sets alone."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.summaries import mean_with_error

TABLE_1, TABLE_2 = "paper-table-1", "paper-table-2"
NONE, PENALTIES = "none", ("conic", "decay")
METHODS = {NONE: "No penalty", "conic": "Φ", "decay": "Weight decay"}
FIGURES = ("error", "height", "capped")  # `height` is |b|; `capped` is 1 if the iterations ran out
UNIT = 1e-4  # in which errors are shown
LARGE_HEIGHT = 100

# The number of data sets, then each method's mean and standard deviation.
_REPORTED = {
    TABLE_1: (100, {NONE: (7.06e-4, 4.51e-4), "conic": (5.55e-4, 3.41e-4), "decay": (6.10e-4, 3.73e-4)}),
    TABLE_2: (50, {NONE: (5.33e-4, 1.18e-4), "conic": (5.09e-4, 1.05e-4), "decay": (5.18e-4, 1.07e-4)}),
}


def column(figure: str, penalty: str, strength: float) -> str:
    """A measure's name holds its lambda, so that stored results do not depend on today's grid."""
    return f"penalised_fit_{figure}_{penalty}_{strength:g}"


class Comparison(NamedTuple):
    """One truth at one n."""

    model: str
    n: int
    truth: str
    pilot: pd.DataFrame
    main: pd.DataFrame

    @property
    def counts(self) -> dict[str, int]:
        return {"replicates": len(self.main), "failures": int(self.main["value"].isna().sum())}

    @property
    def complete(self) -> bool:
        return bool(self.pilot["value"].count() and self.main["value"].count())

    def values(self, figure: str, penalty: str, strength: float) -> np.ndarray:
        return self.main.dropna(subset="value")[column(figure, penalty, strength)].to_numpy()


def cases(table: pd.DataFrame) -> Iterator[Comparison]:
    if not {"model", "stage"} <= set(table):
        return
    for model in _REPORTED:
        if len(own := table[table["model"] == model]):
            truths = own["unit"] if model == TABLE_1 else pd.Series("colours", own.index)
            for (n, truth), rows in own.groupby(["n", truths], sort=False):
                pilot = rows["stage"] == "pilot"
                yield Comparison(model, int(n), truth, rows[pilot], rows[~pilot])


def against_strength(rows: pd.DataFrame, penalty: str, figure: str = "error") -> pd.DataFrame:
    """The mean and median of a figure at each lambda, rising."""
    stem, finished = column(figure, penalty, 0).removesuffix("0"), rows.dropna(subset="value")
    records = [
        {"strength": float(name.removeprefix(stem)), "median": values.median()}
        | mean_with_error(values.to_numpy())
        for name, values in finished.items()
        if name.startswith(stem)
    ]
    return pd.DataFrame(records).sort_values("strength", ignore_index=True)


def chosen(case: Comparison) -> dict[str, float]:
    """Each method's lambda: the one with the least mean error on the pilot data sets."""
    means = {name: against_strength(case.pilot, name).set_index("strength")["mean"] for name in METHODS}
    return {name: float(mean.idxmin()) for name, mean in means.items()}


def comparison(case: Comparison) -> pd.DataFrame:
    records = []
    for method, strength in chosen(case).items():
        error, height, capped = (case.values(figure, method, strength) for figure in FIGURES)
        record = {"truth": case.truth, "method": method, "strength": strength or np.nan}
        record |= mean_with_error(error) | {"median": np.median(error), "median_height": np.median(height)}
        record |= {"large": (height > LARGE_HEIGHT).sum(), "capped": int(capped.sum())}
        records.append(record | case.counts)
    return pd.DataFrame(records)


def differences(case: Comparison) -> pd.DataFrame:
    """For each two methods, the second's error minus the first's on the same data set."""
    errors = {name: case.values("error", name, strength) for name, strength in chosen(case).items()}
    return pd.DataFrame(
        {"truth": case.truth, "method": second, "minus": first}
        | mean_with_error(errors[second] - errors[first])
        | {"wins": (errors[second] < errors[first]).sum(), "losses": (errors[second] > errors[first]).sum()}
        | case.counts
        for first, second in combinations((NONE, "decay", "conic"), 2)
    )


def reported(model: str) -> pd.DataFrame:
    count, rows = _REPORTED[model]
    return pd.DataFrame(
        {"truth": "paper", "method": name, "mean": mean, "se": sd / count**0.5, "sd": sd, "replicates": count}
        for name, (mean, sd) in rows.items()
    )


def reported_differences(model: str) -> pd.DataFrame:
    """The paper gives no paired figures, so these standard errors treat the methods as independent."""
    rows = reported(model).set_index("method")
    return pd.DataFrame(
        {"truth": "paper", "method": second, "minus": first, "replicates": rows["replicates"][first]}
        | {"mean": rows["mean"][second] - rows["mean"][first]}
        | {"se": np.hypot(rows["se"][second], rows["se"][first])}
        for first, second in combinations((NONE, "decay", "conic"), 2)
    )

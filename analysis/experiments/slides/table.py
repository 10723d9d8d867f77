"""The experiments in Fukumizu's slides: the figures that they report, and the same figures of our trials."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.summaries import mean_with_error, proportion_with_error

GAUSSIAN, PCA, IMAGE = EXPERIMENTS = ("slides-gaussian", "slides-pca", "slides-image")
METHODS = {
    "em": "EM",
    "online": "Online EM",
    "online-split": "Online EM, splitting",
    "split": "EM, splitting",
}
SAME = 0.05  # values this close count as the same optimum

# `at_best` counts the trials that reached the method's own best. None is not reported.
_COLUMNS = ["method", "mean", "best", "worst", "at_best", "replicates", "failures"]
_REPORTED: dict[str, list[tuple[Any, ...]]] = {
    GAUSSIAN: [
        ("em", -1059.0, -1030.9, None, 1, 30, 0),
        ("online", -1037.9, -1021.2, None, 7, 30, 4),
        ("online-split", -1021.2, -1021.2, -1021.2, 30, 30, 0),
    ],
    PCA: [
        ("online", -583.9, -534.9, -648.1, 6, 30, 0),
        ("online-split", -541.3, -534.9, -587.9, 26, 30, 0),
    ],
    IMAGE: [("em", 6150.0, 5940.0, 6400.0, None, 10, 0), ("split", 5780.0, 5380.0, 6120.0, None, 10, 0)],
}


class Trials(NamedTuple):
    """The trials of every method on one sample."""

    model: str
    n: int
    settings: dict[str, int]
    rows: pd.DataFrame

    @property
    def name(self) -> str:
        return "-".join(map(str, [self.model, self.n, *self.settings.values()]))

    @property
    def sign(self) -> int:
        """Stored values are losses. The slides give log likelihoods, and the image's error as it is."""
        return 1 if self.model == IMAGE else -1


def cases(table: pd.DataFrame) -> Iterator[Trials]:
    if not {"model", "method", "held_components"} <= set(table):
        return
    for model in EXPERIMENTS:
        keys = ["n"] if model == IMAGE else ["n", "data_seed"]
        if len(own := table[table["model"] == model]):
            for (n, *seed), rows in own.groupby(keys):
                yield Trials(model, int(n), dict(zip(keys[1:], map(int, seed), strict=True)), rows)


def comparison(case: Trials) -> pd.DataFrame:
    """A row for each method on our data, then one for each that the slides report on theirs."""
    records = []
    for method, rows in case.rows.groupby("method", sort=False):
        losses = rows["value"].dropna()
        reached = (losses <= losses.min() + SAME).to_numpy()
        mean, share = mean_with_error(case.sign * losses.to_numpy()), proportion_with_error(reached)
        record = {"data": "ours", "method": method, "mean": mean["mean"], "se": mean["se"]}
        record |= {"best": case.sign * losses.min(), "worst": case.sign * losses.max()}
        record |= {"at_best": reached.sum(), "at_best_se": share["se"] * len(losses)}
        record |= {"held": (rows["held_components"] > 0).sum()}
        if case.model == IMAGE:
            likelihood = mean_with_error(rows["fitted_likelihood"].dropna().to_numpy())
            record |= {"likelihood": likelihood["mean"], "likelihood_se": likelihood["se"]}
        records.append(record | {"replicates": len(rows), "failures": len(rows) - len(losses)})
    for row in _REPORTED[case.model]:
        records.append({"data": "slides", "se": np.nan} | dict(zip(_COLUMNS, row, strict=True)))
    return pd.DataFrame(records).astype({"at_best": "Int64", "held": "Int64", "worst": float})

"""The user's data, as `select` read them."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from analysis.selection.coding import Coding


class Variables(NamedTuple):
    table: pd.DataFrame  # every row and column, as given
    decimal: str  # the mark of its numbers, where they are text
    every: (
        pd.DataFrame
    )  # every row of the inputs and then any target, as numbers, indexed by place in the source
    used: pd.Index  # the rows that were fitted
    coding: Coding
    target: str | None
    weights: pd.Series | None  # of the rows that were fitted
    notes: Sequence[str]  # what was left out, or read as missing

    @property
    def x(self) -> pd.DataFrame:
        return self.every.loc[self.used, list(self.coding.names)]

    @property
    def y(self) -> pd.Series | None:
        return None if self.target is None else self.every.loc[self.used, self.target]

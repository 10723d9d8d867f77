"""How the columns of a user's table became numbers, so that new rows are read in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from asymptotics.numerics.checks import Floats


def level_keys(values: pd.Series) -> pd.Series:
    """Text that differs only in letter case or surrounding spaces is one level."""
    return values.astype("string").str.strip().str.casefold()


@dataclass(frozen=True)
class Coding:
    names: Sequence[str]  # of the columns that were fitted
    given: Sequence[str] = ()  # of all columns, if they were only numbered: the data were an array
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of text columns, coded 0, 1, ...
    missing: Mapping[str, Sequence[float]] = field(default_factory=dict)  # codes such as -999

    def _frame(self, data: Any) -> pd.DataFrame:
        if isinstance(data, pd.Series) and len(self.names) == 1 and data.name is None:
            data = data.to_numpy()
        if isinstance(data, pd.DataFrame | pd.Series | dict):
            frame = pd.DataFrame(data)
            if not self.given and (
                set(self.names) <= set(map(str, frame.columns)) or frame.columns.dtype != int
            ):
                return frame.rename(columns=str)
        else:
            frame = pd.DataFrame(np.atleast_1d(np.asanyarray(data)))
        for names in (self.names, self.given):
            if frame.shape[1] == len(names):
                return frame.set_axis(list(names), axis=1)
        raise ValueError(
            f"X has {frame.shape[1]} columns, but the model has {len(self.names)}: {list(self.names)}"
        )

    def rows(self, data: Any) -> Floats:
        """A DataFrame's columns are found by name, an array's by position. An unknown level is missing."""
        frame, rows = self._frame(data), []
        for name in self.names:
            found = (
                [name]
                if name in frame
                else [one for one in frame if one.strip().casefold() == name.casefold()]
            )
            if len(found) != 1 or frame[found[0]].ndim != 1:
                raise ValueError(f"X must have one column named {name!r}; it has {list(frame.columns)}")
            values = frame[found[0]]
            if name in self.levels:
                codes = {level.casefold(): float(code) for code, level in enumerate(self.levels[name])}
                values = level_keys(values).map(codes)
            try:
                numbers = pd.to_numeric(values).to_numpy(float, na_value=np.nan)
            except (TypeError, ValueError) as error:
                raise ValueError(f"Column {name!r} must hold numbers: {error}") from None
            rows.append(np.where(np.isin(numbers, self.missing.get(name, ())), np.nan, numbers))
        return np.column_stack(rows)

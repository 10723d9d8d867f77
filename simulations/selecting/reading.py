"""A table's columns as numbers, with a record of what was done to them."""

import numpy as np
import pandas as pd

from analysis.selection.coding import level_keys
from simulations.reader import DataFile
from simulations.selecting.roles import missing_codes


class Reading:
    def __init__(self, file: DataFile) -> None:
        self.file, self.notes = file, list(file.notes)
        self.levels: dict[str, list[str]] = {}
        self.missing: dict[str, list[float]] = {}

    def numbers(self, name: str) -> pd.Series:
        values = self.file.numbers(name)
        coded = values.isin(codes := missing_codes(values))
        if codes:
            self.missing[name], shown = codes, " and ".join(f"{code:.15g}" for code in codes)
            self.notes.append(
                f"In {name!r}, {shown} lies far from all other values, so it is read as a code for a "
                f"missing value, in {coded.sum():,} of the rows."
            )
        return values.mask(coded)

    def categories(self, name: str) -> pd.Series:
        text = self.file.text(name).mask(self.file.missing(name))
        codes, _ = pd.factorize(keys := level_keys(text), sort=True)
        self.levels[name] = text.groupby(keys).first().tolist()
        return pd.Series(np.where(codes < 0, np.nan, codes), text.index, name=name)

    def either(self, name: str) -> pd.Series:
        return self.numbers(name) if name in self.file.number_columns else self.categories(name)

    def target(self, name: str) -> pd.Series:
        """Numbers, or text of two levels."""
        values = self.either(name)
        if levels := self.levels.pop(name, None):
            if len(levels) != 2:
                return self.file.numbers(name)  # which names the first cell of text
            self.notes.append(f"The target is read as 1 for {levels[1]!r} and 0 for {levels[0]!r}.")
        return values

    def weights(self, name: str) -> pd.Series:
        weights = self.file.numbers(name)
        self.file.require(name, weights >= 0, "is no weight: each row needs a number from 0 up")
        if (weights % 1 == 0).all():
            meaning = "whole numbers, so they count rows. Divide sampling weights by their mean"
        else:
            meaning = "not whole numbers, so they are read as sampling weights"
        self.notes.append(f"The weights in {name!r} are {meaning}.")
        return weights

"""Which rows were drawn under an alternative. No null law, theorem or critical value applies to those."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

SETTINGS = ("alternative", "effect", "shrinking")


def is_alternative(settings: Mapping[str, Any]) -> bool:
    return all(name in settings for name in SETTINGS) and settings["effect"] != 0


def under_null(table: pd.DataFrame) -> pd.DataFrame:
    if not set(SETTINGS) <= set(table):
        return table
    drawn_otherwise = table[list(SETTINGS)].notna().all(axis="columns") & (table["effect"] != 0)
    return table[~drawn_otherwise] if drawn_otherwise.any() else table


def has_alternative(table: pd.DataFrame) -> bool:
    return len(under_null(table)) < len(table)

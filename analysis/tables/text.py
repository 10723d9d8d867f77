"""Tables as CSV files, in which a user's text stays text."""

import os
from pathlib import Path

import pandas as pd

# A spreadsheet would run it. A signed number, or a lone sign, is no formula.
_FORMULA = r"(?![-+]?[\d.,]*(?:[eE][-+]?\d+)?$)[-+=@\t\r]"


def _as_text(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype("string[python]")
    return cells.astype(object).mask(text.str.match(_FORMULA, na=False), "'" + text)


def to_csv(data: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    safe = data.apply(_as_text) if len(data) else data
    safe = safe.set_axis(_as_text(pd.Series(data.columns)), axis=1)
    text = str(safe.to_csv(index=False, lineterminator="\n", sep=separator, decimal=decimal))
    # Excel needs a byte-order mark to read UTF-8. ASCII is spared it, since it trips Python's `csv`.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def check_writable(folder: Path, option: str = "--out") -> None:
    """Raise PermissionError unless the folder can be written, or made."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise PermissionError(f"You may not write in {nearest}. Choose another place with {option}.")

"""The user's own table, with what the selected model says of each row."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.selection.findings import Findings
from analysis.tables.text import check_writable, to_csv
from asymptotics.numerics.checks import Floats
from asymptotics.selection.kinds import MIXTURE, NETWORK, STEPS

_OURS = r"[,;](class([,;]probability_\d+)+|(class[,;])?fitted)"  # how the header of such a file ends


def _classes(selection: Findings, rows: Floats) -> pd.DataFrame:
    unknown = np.isnan(rows).all(axis=1) if selection.y is None else np.isnan(rows).any(axis=1)
    shares = np.where(np.c_[unknown], np.nan, selection.predictor.evaluate(rows)[1].round(6))
    added = pd.DataFrame(shares, columns=[f"probability_{k + 1}" for k in range(shares.shape[1])])
    added.insert(0, "class", pd.Series(np.nan_to_num(shares).argmax(axis=1) + 1, dtype="Int64").mask(unknown))
    return added


def _fitted(selection: Findings, rows: Floats) -> pd.DataFrame:
    known, fitted = ~np.isnan(rows[:, :-1]).any(axis=1), np.full(len(rows), np.nan)
    fitted[known] = selection.predictor(rows[known, :-1])
    return pd.DataFrame({"fitted": fitted})


def _segments(selection: Findings, rows: Floats) -> pd.DataFrame:
    added, segments = (
        _fitted(selection, rows),
        np.searchsorted(selection.predictor.places, rows[:, 0], "right"),
    )
    added.insert(0, "class", pd.Series(segments + 1, dtype="Int64").mask(np.isnan(rows[:, 0])))
    return added


# The columns that each kind adds, from every row's inputs and then any target.
_COLUMNS = {MIXTURE.name: _classes, NETWORK.name: _fitted, STEPS.name: _segments}


def labelled(selection: Findings) -> pd.DataFrame:
    """Classes count from 1, as in the estimates. A row of which nothing is known has none."""
    table = selection.data.table
    added = _COLUMNS[selection.kind](selection, selection.data.every.to_numpy(float))
    suffix = "_given"
    while any(name + suffix in table for name in added):
        suffix += "_"
    table = table.rename(columns={name: name + suffix for name in added})
    return pd.concat([table, added.set_axis(table.index)], axis=1)


def check_labels(path: Path, source: object = None) -> None:
    """Refuse, before any work, a place that cannot be written or that holds anything but earlier labels."""
    if path.is_dir() or path.suffix.lower() not in (".csv", ".tsv", ".txt", ""):
        raise ValueError(f"The labels are a CSV file, which {path} cannot be. Give a name that ends in .csv.")
    check_writable(path.parent, "--labels")
    if path.exists():
        with path.open(encoding="utf-8", errors="replace") as file:
            header = file.readline().rstrip("\n").replace("\t", ",")
        is_source = isinstance(source, str | Path) and Path(source).exists() and path.samefile(source)
        if is_source or not re.search(f"{_OURS}$", header):
            raise FileExistsError(f"{path} is not a file of earlier labels. Move it, or choose another name.")


def write_labels(selection: Findings, path: Path) -> Path:
    check_labels(path)
    decimal, table = selection.data.decimal, labelled(selection)
    separator = "\t" if path.suffix.lower() == ".tsv" else ";" if decimal == "," else ","
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(to_csv(table, separator, decimal))
    return path

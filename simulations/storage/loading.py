"""Reading a sweep's folder: its rows as a table, and its design as plain data."""

import json
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from asymptotics.numerics.sizes import size_column
from simulations.runner.faults import STORED_FAULT
from simulations.storage import store
from simulations.storage.manifest import Entry, Manifest

PLACE = ["key", "n", "replicate"]


def load(folder: str | os.PathLike[str]) -> pd.DataFrame:
    """A row per finished replicate: model, settings, n, replicate, value, exact, error, drawn, measures."""
    manifest = Manifest.read(Path(folder))
    return present(stored_rows(Path(folder), manifest)[0], manifest)


def describe(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """The study behind a folder and how far it has come, as data that `json.dumps` takes."""
    manifest = Manifest.read(Path(folder))
    cells = stored_rows(Path(folder), manifest)[0].groupby(["key", "n"], observed=True)["error"]
    done, failed = cells.size().to_dict(), cells.count().to_dict()
    models = [
        {
            **entry.model_dump(include={"model", "settings", "summary", "law", "formula", "is_supremum"}),
            "cells": [
                {
                    "n": n,
                    "replicates": count,
                    "done": done.get((key, str(n)), 0),
                    "failed": failed.get((key, str(n)), 0),
                    **({"standard_error": entry.standard_errors[n]} if n in entry.standard_errors else {}),
                }
                for n, count in sorted(entry.replicates.items())
            ],
        }
        for key, entry in manifest.models.items()
    ]
    return {
        "format": manifest.format,
        "title": manifest.title,
        "aims": manifest.aims,
        "seed": int(manifest.seed),
        "paired": manifest.paired,
        "versions": manifest.versions[-1],
        "earlier_versions": manifest.versions[:-1],
        "models": models,
    }


def stored_rows(folder: Path, manifest: Manifest) -> tuple[pd.DataFrame, list[Path]]:
    """The shards' rows, each once and in the study's order, and the damaged shards.

    Here n is exact: it is a category, named by its digits.
    """
    table, damaged = store.read_shards(folder, manifest.seed)
    rows = table.to_pandas()
    rows["key"] = rows["key"].cat.set_categories(list(manifest.models))
    rows["n"] = rows["n"].cat.reorder_categories(sorted(rows["n"].cat.categories, key=int))
    # A sweep that began after the manifest was read may have added other models.
    rows = rows[rows["key"].notna()]
    if (faults := machine_faults(rows)).any():  # such a row gives way once it has been computed again
        rows = pd.concat([rows[~faults], rows[faults]])
    return rows.drop_duplicates(PLACE).sort_values(PLACE, ignore_index=True), damaged


def machine_faults(rows: pd.DataFrame) -> np.ndarray:
    """Where an earlier version stored a fault of the machine as a failed replicate."""
    errors = rows["error"]
    return errors.isin([text for text in errors.dropna().unique() if re.match(STORED_FAULT, text)]).to_numpy()


def present(rows: pd.DataFrame, manifest: Manifest) -> pd.DataFrame:
    """Replace each row's key by its model and settings. `attrs` names the settings and the measures."""
    measures = sorted(set(rows.columns) - set(store.SCHEMA.names))
    designs = [
        {"model": entry.model, **_setting_columns(entry, measures)} for entry in manifest.models.values()
    ]
    names = list(dict.fromkeys(name for design in designs for name in design))
    which = pd.Index(list(manifest.models)).get_indexer(rows["key"].cat.categories)[rows["key"].cat.codes]
    columns = {name: _column([design.get(name) for design in designs]).take(which) for name in names}
    settings = pd.DataFrame({name: column.reset_index(drop=True) for name, column in columns.items()})
    results = rows[["n", "replicate", "value", "exact", "error", "drawn", *measures]].reset_index(drop=True)
    sizes, drawn = results["n"].cat.remove_unused_categories().cat, results["drawn"].cat
    results["n"] = size_column(map(int, sizes.categories))[sizes.codes]
    results["drawn"] = drawn.categories.take(drawn.codes)
    table = pd.concat([settings, results], axis=1)
    table.attrs = {"settings": names[1:], "measures": measures}
    return table


def _setting_columns(entry: Entry, measures: list[str]) -> dict[str, Any]:
    """A setting leaves its name to a measure, even another model's: `upper` becomes `with_upper`.

    `sampler` is missing unless one was forced, as in the tables from before that setting.
    """
    unforced = {"sampler": None} if entry.settings.get("sampler") == "auto" and ":" not in entry.model else {}
    return {
        f"with_{name}" if name in (*entry.measures, *measures, "drawn") else name: (
            json.dumps(value) if isinstance(value, dict | list) else value
        )
        for name, value in (entry.settings | unforced).items()
    }


def _column(values: list[Any]) -> pd.Series:
    """Whole numbers stay whole where another model lacks the setting."""
    if None in values and {type(value) for value in values if value is not None} == {int}:
        return pd.Series(values, dtype="Int64")
    return pd.Series(values)

"""Several folders and files as one run, with each replicate counted once."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.report.run import Run
from analysis.tables import combine, curves
from analysis.tables.columns import RESULTS, setting_columns
from simulations.reader.replicates import read_together
from simulations.reporting.sources import Source, is_folder, read_run
from simulations.storage.manifest import Manifest, label
from simulations.verifying import verification


def _joined_design(designs: list[dict[str, Any]]) -> dict[str, Any]:
    """Sweeps of one seed share their first replicates, and those of different seeds add up."""
    models: dict[str, dict[str, Any]] = {}
    cells: dict[str, dict[int, dict[tuple[int, bool], list[dict[str, int]]]]] = {}
    for design in designs:
        for model in design["models"]:
            models.setdefault(key := json.dumps([model["model"], model["settings"]], sort_keys=True), model)
            for cell in model["cells"]:
                streams = cells.setdefault(key, {}).setdefault(cell["n"], {})
                streams.setdefault((design["seed"], design["paired"]), []).append(cell)
    for key, model in models.items():
        counts = [
            {"n": n}
            | {
                count: sum(max(cell[count] for cell in alike) for alike in streams.values())
                for count in ("replicates", "done", "failed")
            }
            for n, streams in sorted(cells[key].items())
        ]
        models[key] = model | {"cells": counts}
    seeds = list(dict.fromkeys(design["seed"] for design in designs))
    used = [found for design in designs for found in (*design["earlier_versions"], design["versions"])]
    *earlier, versions = (found for place, found in enumerate(used) if found not in used[:place])
    return designs[0] | {
        "aims": " ".join(dict.fromkeys(design["aims"] for design in designs if design["aims"])),
        "seed": ", ".join(map(str, seeds)),
        "paired": len(seeds) == 1 and all(design["paired"] for design in designs),
        "versions": versions,
        "earlier_versions": earlier,
        "models": list(models.values()),
    }


def _require_agreement(runs: dict[Path, Run]) -> None:
    """One seed draws the same samples, so two values for one of them cannot both be counted."""
    streams: dict[tuple[int, bool], list[Path]] = {}
    for folder, run in runs.items():
        streams.setdefault((run.designs["sweep"]["seed"], run.designs["sweep"]["paired"]), []).append(folder)
    for (seed, _), folders in streams.items():
        rows = combine([runs[folder].tables["sweep"] for folder in folders])
        if rows.duplicated([*setting_columns(rows), "n", "replicate"]).any():
            raise ValueError(
                f"Among {', '.join(map(str, folders))}, the same replicate of seed {seed} has different "
                "values: the model's code must have changed. Report them separately."
            )


def _require_one_version(folders: Sequence[Path]) -> None:
    """A user's function goes by its name, which an edited one keeps."""
    seen: dict[str, tuple[Path, dict[str, str]]] = {}
    for folder in folders:
        for key, entry in Manifest.read(folder).models.items():
            if entry.code and (first := seen.setdefault(key, (folder, entry.code)))[1] != entry.code:
                raise ValueError(
                    f"{first[0]} and {folder} hold {label(key)} from different versions of your code. Report "
                    "them separately, or run both sweeps again with today's code, which rechecks their rows."
                )


def _as_stored(table: pd.DataFrame, stored: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """A file's curves. One that repeats a stored curve, as its CSV copy does, takes that curve's settings."""
    known = [curve for sweep in stored for curve in curves(sweep)]
    parts = []
    for _, rows in curves(table):
        for settings, other in known:
            if len(combine([other[["n", "value"]], rows[["n", "value"]]])) < len(other) + len(rows):
                rows = rows.filter([name for name in RESULTS if name != "replicate"]).assign(**settings)
                rows.attrs = {"settings": [name for name in settings if name != "model"]}
                break
        parts.append(rows)
    return parts


def read_several(sources: Sequence[Source], by: Sequence[str] | None = None) -> Run:
    """Sweeps and files as one study, with each replicate once. Curves with the same settings are pooled."""
    folders = [Path(source) for source in sources if is_folder(source)]
    if verified := [folder for folder in folders if (folder / verification.RECORD).exists()]:
        raise ValueError(
            f"{verified[0]} is a run of `verify`, whose verdicts rest on its own replicates. Report it "
            f"alone, or name folders in {verified[0] / 'sweeps'}."
        )
    runs = {folder: read_run(folder) for folder in folders}
    _require_agreement(runs)
    _require_one_version(folders)
    stored = [run.tables["sweep"] for run in runs.values()]
    tables, notes = list(stored), []
    if files := [source for source in sources if not is_folder(source)]:
        for source, (table, remarks) in zip(files, read_together(files, by), strict=True):
            tables += _as_stored(table, stored) if stored else [table]
            notes += [f"{os.fspath(source)}: {remark}" for remark in remarks]
    table, total = combine(tables), sum(map(len, tables))
    table.attrs["measures"] = [name for name in table.attrs["measures"] if name in table]
    notes.append(
        f"Combined {', '.join(map(str, sources))}, pooling curves with the same settings. Of {total:,} "
        f"rows, {total - len(table):,} repeated a replicate and were left out."
    )
    title = f"Replicates from {len(sources)} sources"
    if not runs:
        return Run(title, {"file": table}, notes=notes)
    design = _joined_design([dict(run.designs["sweep"]) for run in runs.values()])
    origin = "" if files else f"Seed{'s' * (',' in design['seed'])} {design['seed']}"
    title = title if files else f"Sweeps of {', '.join(table['model'].unique())}"
    return Run(title, {"sweep": table}, {"sweep": design}, origin=origin, notes=notes)

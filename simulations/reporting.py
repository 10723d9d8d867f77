"""From folders of results, or files of replicates, to their report."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.claims import all_claims, judge
from analysis.report.files import check_folder, write_report
from analysis.report.run import Run
from analysis.reporting import build_report
from analysis.tables import combine, curves
from analysis.tables.columns import RESULTS, setting_columns
from analysis.verdicts import Tables
from simulations import illustrations
from simulations.illustrations import landscapes
from simulations.illustrations.median_trials import median_trials
from simulations.reader.replicates import read_replicates, read_together
from simulations.storage import manifest
from simulations.storage.loading import describe, load
from simulations.verifying import verification
from simulations.verifying.coverage import delta_coverage
from simulations.verifying.error_rates import rule_error_rates

VERIFY_TITLE = "The likelihood ratio of unidentifiable models, checked by simulation"
COMBINED = "combined-report"
Source = str | os.PathLike[str]


def _calibration(tables: Tables, preset: str, seed: int) -> dict[str, pd.DataFrame]:
    share = 1.0 if preset == "full" else 0.4
    with threadpool_limits(1):
        return {
            "delta-coverage": delta_coverage(tables, seed, share),
            "rule-errors": rule_error_rates(tables, verification.preset_studies("quick", seed), seed, share),
        }


def read_run(folder: str | os.PathLike[str]) -> Run:
    """The results of `asymptotics sweep` or `asymptotics verify`, finished or not."""
    folder = Path(folder)
    if not folder.is_dir():
        raise FileNotFoundError(f"{folder} is not a folder")
    verified = (folder / verification.RECORD).exists()
    if not verified and not (folder / manifest.FILE).exists():
        raise FileNotFoundError(
            f"{folder} holds no results: give the folder that `sweep` or `verify` wrote, "
            f"which has {manifest.FILE} or {verification.RECORD}"
        )
    sweeps = verification.sweep_folders(folder) if verified else {"sweep": folder}
    designs = {name: describe(path) for name, path in sweeps.items()}
    tables = {name: table for name, path in sweeps.items() if len(table := load(path))}
    if not tables:
        raise ValueError(f"{folder} has no finished replicate yet")
    fits = median_trials(sweeps, tables)
    if not verified:
        title = designs["sweep"]["title"] or f"Sweep of {', '.join(tables['sweep']['model'].unique())}"
        return Run(title, tables, designs, illustrations=fits, origin=f"Seed {designs['sweep']['seed']}")
    record = verification.read_record(folder)
    if not (verdicts := judge(tables)):
        raise ValueError(f"{folder} holds too little to judge any claim: run `verify` again to finish it")
    seed = record["seed"]
    samples = fits | {"surface": illustrations.surface(seed), "spike": illustrations.spike(seed)}
    samples |= {"landscape": landscapes.landscape(), "plateau": landscapes.plateau()}
    samples |= _calibration(tables, record["preset"], seed)
    unjudged = [claim.name for claim in all_claims() if not claim.has_cases(tables)]
    origin = f"Preset {record['preset']}, seed {seed}"
    return Run(VERIFY_TITLE, tables, designs, verdicts, samples, origin, unjudged=unjudged)


def read_file_run(source: str | os.PathLike[str], by: Sequence[str] | None = None) -> Run:
    """Replicates from elsewhere: a file with the columns `n` and `value`, or "-" for standard input."""
    table, notes = read_replicates(source, by)
    name = "standard input" if os.fspath(source) == "-" else Path(source).name
    return Run(f"Replicates from {name}", {"file": table}, notes=notes)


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
    folders = [Path(source) for source in sources if _is_folder(source)]
    if verified := [folder for folder in folders if (folder / verification.RECORD).exists()]:
        raise ValueError(
            f"{verified[0]} is a run of `verify`, whose verdicts rest on its own replicates. Report it "
            f"alone, or name folders in {verified[0] / 'sweeps'}."
        )
    runs = {folder: read_run(folder) for folder in folders}
    _require_agreement(runs)
    stored = [run.tables["sweep"] for run in runs.values()]
    tables, notes = list(stored), []
    if files := [source for source in sources if not _is_folder(source)]:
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


def _is_folder(source: Source) -> bool:
    return os.fspath(source) != "-" and Path(source).is_dir()


def _default_place(source: Source) -> Path:
    path = Path(source)
    if _is_folder(source):
        return path
    return path.with_name("report" if os.fspath(source) == "-" else f"{path.stem}-report")


def report(
    source: Source | Sequence[Source],
    out: Source | None = None,
    by: Sequence[str] | None = None,
    say: Callable[[str], object] = lambda note: None,
) -> Path:
    """Write the report on a folder of results, a file of `n` and `value`, or a list of them.

    Returns the page's path.
    `out` is by default that folder, NAME-report beside the file, or for several sources combined-report in
    the working directory. The columns `by` split a file into curves, and `say` gets each note on how the
    sources were read; the report holds those notes too.
    """
    sources = [source] if isinstance(source, str | os.PathLike) else list(dict.fromkeys(source))
    if not sources:
        raise ValueError("Name at least one folder or file to report on")
    for one in sources:
        if os.fspath(one) != "-" and not Path(one).exists():
            raise FileNotFoundError(f"{Path(one)} is not a folder or a file")
    first, several = sources[0], len(sources) > 1
    if by is not None and all(map(_is_folder, sources)):
        raise ValueError(f"--by splits a file into curves, but {Path(first)} is a folder")
    if out is None:
        out = COMBINED if several else _default_place(first)
    check_folder(out)
    if several:
        run = read_several(sources, by)
    else:
        run = read_run(first) if _is_folder(first) else read_file_run(first, by)
    for note in run.notes:
        say(note)
    return write_report(build_report(run), out)

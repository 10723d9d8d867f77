"""One folder of results, or one file of replicates, as the run that a report describes."""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.claims import all_claims, judge
from analysis.report.run import Run
from analysis.verdicts import Tables
from simulations import illustrations
from simulations.illustrations import landscapes
from simulations.illustrations.median_trials import median_trials
from simulations.reader.replicates import read_replicates
from simulations.storage import manifest
from simulations.storage.loading import describe, load
from simulations.verifying import verification
from simulations.verifying.coverage import delta_coverage
from simulations.verifying.error_rates import rule_error_rates

VERIFY_TITLE = "The likelihood ratio of unidentifiable models, checked by simulation"

Source = str | os.PathLike[str]


def is_folder(source: Source) -> bool:
    return os.fspath(source) != "-" and Path(source).is_dir()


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


def read_file_run(source: Source, by: Sequence[str] | None = None) -> Run:
    """Replicates from elsewhere: a file with the columns `n` and `value`, or "-" for standard input."""
    table, notes = read_replicates(source, by)
    name = "standard input" if os.fspath(source) == "-" else Path(source).name
    return Run(f"Replicates from {name}", {"file": table}, notes=notes)

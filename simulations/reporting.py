"""From a folder of results, or a file of replicates, to its report."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.claims import all_claims, judge
from analysis.report.files import check_folder, write_report
from analysis.report.run import Run
from analysis.reporting import build_report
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


def report(
    source: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    by: Sequence[str] | None = None,
    say: Callable[[str], object] = lambda note: None,
) -> Path:
    """Write the report on a folder of results, or on a file of `n` and `value`. Returns the page's path.

    `out` is by default that folder, or NAME-report beside the file. The columns `by` split a file into
    curves, and `say` gets each note on how it was read; the report holds those notes too.
    """
    path = Path(source)
    piped = os.fspath(source) == "-"
    if not piped and not path.exists():
        raise FileNotFoundError(f"{path} is not a folder or a file")
    stored = not piped and path.is_dir()
    if stored and by is not None:
        raise ValueError(f"--by splits a file into curves, but {path} is a folder")
    if out is None:
        out = path if stored else path.with_name("report" if piped else f"{path.stem}-report")
    check_folder(out)
    run = read_run(path) if stored else read_file_run(source, by)
    for note in run.notes:
        say(note)
    return write_report(build_report(run), out)

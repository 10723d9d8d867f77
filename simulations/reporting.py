"""From a folder of results to its report."""

import os
from pathlib import Path

from analysis.claims import judge
from analysis.report import Run, build_report, check_folder, write_report
from simulations import illustrations, manifest, verification
from simulations.tables import describe, load

VERIFY_TITLE = "The likelihood ratio of unidentifiable models, checked by simulation"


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
    if not verified:
        title = designs["sweep"]["title"] or f"Sweep of {', '.join(tables['sweep']['model'].unique())}"
        return Run(title, tables, designs, origin=f"Seed {designs['sweep']['seed']}")
    record = verification.read_record(folder)
    if not (verdicts := judge(tables)):
        raise ValueError(f"{folder} holds too little to judge any claim: run `verify` again to finish it")
    seed = record["seed"]
    samples = {"surface": illustrations.surface(seed), "spike": illustrations.spike(seed)}
    return Run(VERIFY_TITLE, tables, designs, verdicts, samples, f"Preset {record['preset']}, seed {seed}")


def report(folder: str | os.PathLike[str], out: str | os.PathLike[str] | None = None) -> Path:
    """Write the report on a folder of results into `out`, by default that folder. Returns the page's path."""
    destination = folder if out is None else out
    check_folder(destination)
    return write_report(build_report(read_run(folder)), destination)

"""Run a preset's studies into one folder, and judge the claims on them.

DIR/verify.json      the preset and the seed
DIR/sweeps/NAME/     the sweep of simulations/studies/full/NAME.toml
DIR/verdicts.json    one entry for each claim
"""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.verdicts import Verdict
from simulations.messages import require_known
from simulations.storage.store import write_atomically
from simulations.sweeps.running import sweep
from simulations.sweeps.study import PRESETS, Study, in_preset

STUDIES = Path(__file__).parents[1] / "studies" / "full"
RECORD, SWEEPS, VERDICTS = "verify.json", "sweeps", "verdicts.json"


def preset_studies(preset: str, seed: int = 0) -> dict[str, Study]:
    """Every study of a preset, by name."""
    require_known("preset", [preset], PRESETS)
    paths = [path for path in sorted(STUDIES.glob("*.toml")) if in_preset(path, preset)]
    return {path.stem: Study.read(path, preset, seed=seed) for path in paths}


def read_record(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """The `preset` and `seed` of the run in a folder."""
    path = Path(folder, RECORD)
    try:
        record = json.loads(path.read_bytes())
        return {"preset": record["preset"], "seed": int(record["seed"])}
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} does not describe a run of verify. Choose another folder.") from None


def claim_folder(folder: Path, preset: str, seed: int) -> None:
    """Mark a folder as this run's, unless that would overwrite or mix with something else."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    if (folder / RECORD).exists():
        stored = read_record(folder)
        if stored != {"preset": preset, "seed": seed}:
            raise ValueError(
                f"{folder} holds the {stored['preset']} preset with seed {stored['seed']}, "
                f"not the {preset} preset with seed {seed}. Choose another folder."
            )
        return
    for name in (SWEEPS, VERDICTS, "sweep.json", "index.html"):
        if (folder / name).exists():
            raise ValueError(f"{folder} holds {name}, which verify did not write. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    # The seed is text, because many JSON readers round long integers.
    write_atomically(folder / RECORD, json.dumps({"preset": preset, "seed": str(seed)}).encode())


def simulate(
    studies: Mapping[str, Study],
    folder: Path,
    workers: int | None = None,
    announce: Callable[[str], None] | None = None,
    scheduler: str | None = None,
) -> dict[str, pd.DataFrame]:
    """Each study's replicates, computing those that the folder lacks. `announce` turns on progress."""
    tables = {}
    for number, (name, study) in enumerate(studies.items(), 1):
        if announce:
            announce(f"Study {number} of {len(studies)}: {study.title}")
        tables[name] = sweep(
            study, folder / SWEEPS / name, workers, progress=announce is not None, scheduler=scheduler
        )
    return tables


def sweep_folders(folder: str | os.PathLike[str]) -> dict[str, Path]:
    """The sweeps of a stored run, by the name of their study."""
    return {path.parent.name: path.parent for path in sorted(Path(folder, SWEEPS).glob("*/sweep.json"))}


def write_verdicts(verdicts: Iterable[Verdict], folder: Path) -> None:
    text = json.dumps([verdict.to_json() for verdict in verdicts], indent=2, allow_nan=False)
    write_atomically(folder / VERDICTS, f"{text}\n".encode())

"""Run a study into a folder. The work is whatever the study asks for and the folder lacks."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import cpu_count

from asymptotics._checks import Integers, whole_number
from simulations import store
from simulations.manifest import FILE, Entry, Manifest, current_versions, label
from simulations.model import Model
from simulations.progress import progress_bar
from simulations.runner import Job, Run, threads
from simulations.streams import stream_key
from simulations.study import Study
from simulations.tables import present, stored_rows

MAX_WORKERS = 1024
RECHECK_ROWS = 3
RECHECK_SECONDS = 0.5
TOLERANCE = 1e-6


def sweep(
    study: Study | str | os.PathLike[str],
    out: str | os.PathLike[str],
    workers: int | None = None,
    *,
    progress: bool = True,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Compute the replicates of a study (or TOML file) that `out` lacks, and return the study's rows.

    `workers` defaults to all cores. They are threads, unless `executor` supplies that many of its own.
    """
    study = study if isinstance(study, Study) else Study.read(study)
    workers = whole_number("workers", cpu_count() if workers is None else workers, 1)
    if workers > MAX_WORKERS:
        raise ValueError(f"workers must be at most {MAX_WORKERS}, not {workers}")
    folder = Path(out)
    asked = manifest = _manifest_of(study)
    with store.claimed(folder), threads(workers) if executor is None else nullcontext(executor) as pool:
        if (folder / FILE).exists():
            stored = Manifest.read(folder)
            try:
                manifest = stored.extended_by(asked)
            except ValueError as error:
                raise ValueError(f"{folder} holds another study: {error}. Choose another folder.") from None
        rows, damaged = stored_rows(folder, manifest)
        for difference in _differences(study, rows, lambda jobs: Run(jobs, pool, workers)):
            raise ValueError(
                f"{folder} is from code that computes other values: {difference}. Choose another folder."
            )
        store.write_atomically(folder / FILE, manifest.model_dump_json(indent=2).encode())
        store.tidy(folder, damaged)
        jobs = _missing(study, rows)
        run = Run(jobs, pool, workers)
        todo = sum(len(job.replicates) for job in jobs)
        with (
            store.ShardWriter(folder, manifest.seed) as writer,
            progress_bar(run, study.rows, todo, progress) as advance,
        ):
            for finished in run:
                if finished is not None:
                    index, batch = finished
                    writer.add(study.cells[index].model.key, study.cells[index].n, batch)
                    advance(len(batch.replicate))
                writer.flush_if_due()
        rows, _ = stored_rows(folder, manifest)
    table = present(_asked_for(study, rows), asked)
    errors = table["error"].dropna()
    if len(errors):
        store.log.warning(
            "%d of %d replicates failed. The first: %s", len(errors), len(table), errors.iloc[0]
        )
    return table


def _manifest_of(study: Study) -> Manifest:
    models = {
        key: Entry(
            model=model.name,
            settings=model.model_dump(mode="json"),
            measures=list(model.measures),
            summary=model.summary,
            law=model.law.growth,
            formula=model.law.formula,
            replicates={},
        )
        for key, model in study.models.items()
    }
    for cell in study.cells:
        models[cell.model.key].replicates[cell.n] = cell.replicates
    return Manifest(
        seed=str(study.seed), title=study.title, aims=study.aims, models=models, versions=[current_versions()]
    )


def _job(seed: int, model: Model, n: int, replicates: Integers) -> Job:
    return Job(model.replicate, n, stream_key(seed, model.key, n), replicates)


def _positions(study: Study, rows: pd.DataFrame) -> list[Integers]:
    """Where in `rows` the replicates that each cell asks for are."""
    groups = rows.groupby(["key", "n"], observed=True).indices
    replicate = rows["replicate"].to_numpy()
    stored = [groups.get((cell.model.key, cell.n), np.empty(0, np.int64)) for cell in study.cells]
    return [at[replicate[at] < cell.replicates] for cell, at in zip(study.cells, stored, strict=True)]


def _missing(study: Study, rows: pd.DataFrame) -> list[Job]:
    replicate = rows["replicate"].to_numpy()
    return [
        _job(study.seed, cell.model, cell.n, np.delete(np.arange(cell.replicates), replicate[at]))
        for cell, at in zip(study.cells, _positions(study, rows), strict=True)
    ]


def _asked_for(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    return rows.take(np.sort(np.concatenate(_positions(study, rows))))


def _differences(study: Study, rows: pd.DataFrame, start: Callable[[list[Job]], Run]) -> Iterator[str]:
    """Recompute a few stored rows of every model, and name each figure that comes out otherwise.

    Unlike a version number or a digest of the source, this lets a harmless upgrade through.
    """
    models = study.models
    samples = list(_rows_to_recheck(rows))
    jobs = [_job(study.seed, models[key], n, stored.index.to_numpy()) for key, n, stored in samples]
    for index, batch in filter(None, start(jobs)):
        key, n, stored = samples[index]
        for name, values in {"value": batch.value, **batch.measures}.items():
            for replicate, new in zip(batch.replicate, values, strict=True):
                old = stored.loc[replicate].get(name, math.nan)
                if not np.isclose(new, old, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True):
                    place = f"{label(key)} at n = {n}, replicate {replicate}"
                    yield f"{place}, had {name} {old:.9g} and now has {new:.9g}"


def _rows_to_recheck(rows: pd.DataFrame) -> Iterator[tuple[str, int, pd.DataFrame]]:
    """For each model, the first rows at its smallest n, and at each further n while that is cheap."""
    for key, of_model in rows.groupby("key", observed=True):
        budget, least = RECHECK_SECONDS, 1
        for n, cell in of_model.groupby("n"):
            seconds = max(float(cell["seconds"].min()), 1e-9)
            count = min(RECHECK_ROWS, max(least, int(budget / seconds)))
            if count:
                yield key, int(n), cell.head(count).set_index("replicate")
            budget, least = budget - count * seconds, 0

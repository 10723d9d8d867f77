"""Running a study into a folder. The work is whatever the study asks for and the folder lacks."""

import os
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from asymptotics.numerics.sizes import size_label
from simulations.modelling.own.digest import digests
from simulations.runner import Job, libraries, memory
from simulations.runner.pool import Pool, open_pool
from simulations.runner.progress import progress_bar
from simulations.storage import store
from simulations.storage.loading import machine_faults, present, stored_rows
from simulations.storage.manifest import FILE, Entry, Manifest, current_versions, label
from simulations.sweeps.quotas import Quota, job_of, positions, probe_jobs, quotas_of
from simulations.sweeps.recheck import Scope, stored_differences
from simulations.sweeps.study import Study

FEWEST_COPIES = 5  # equal values that are worth a warning


def sweep(
    study: Study | str | os.PathLike[str],
    out: str | os.PathLike[str],
    workers: int | None = None,
    *,
    progress: bool = True,
    executor: Executor | None = None,
    scheduler: str | None = None,
    client: Any = None,
) -> pd.DataFrame:
    """Compute the replicates of a study (or TOML file) that `out` lacks, and return the study's rows.

    `workers` defaults to all cores. They are threads, unless `executor` supplies that many of its own.
    The address of a Dask `scheduler`, or a Dask `client`, runs the replicates on that cluster instead.

    Threads share Python's lock outside the kernels, so they gain nothing on replicates of a few microseconds,
    or on a user's plain Python loops. Ctrl-C saves the finished rows at once, but a script waits for the
    replicates in flight before it exits.
    """
    study = study if isinstance(study, Study) else Study.read(study)
    folder = Path(out)
    store.require_usable(folder)
    with open_pool(probe_jobs(study), workers, executor, scheduler, client) as pool:
        if not (folder / FILE).exists():
            _require_room(quotas_of(study, None), pool)  # before a folder is made
        with store.claimed(folder):
            manifest, quotas, rows = _take_stock(study, folder, pool, progress)
            if rows is None:
                _fill(study, quotas, manifest, folder, pool, progress)
                rows, _ = stored_rows(folder, manifest)
    table = present(_asked_for(study, quotas, rows), manifest)
    if capped := [quota.cell for quota in quotas if quota.too_noisy()]:
        store.log.warning(
            "%d of %d cells reached the cap on replicates before the standard error. The first: %s at n = %s",
            *(len(capped), len(quotas), label(capped[0].model.key), size_label(capped[0].n)),
        )
    _warn_of_copies(study, rows)
    errors = table["error"].dropna()
    if len(errors):
        store.log.warning(
            "%d of %d replicates failed. The first: %s", len(errors), len(table), errors.iloc[0]
        )
    return table


def _warn_of_copies(study: Study, rows: pd.DataFrame) -> None:
    """A user's function may draw from its generator, and still take its sample from a seed of its own."""
    if own := [key for key, model in study.models.items() if model.own_functions]:
        cells = rows[rows["key"].isin(own)].groupby(["key", "n"], observed=True)["value"]
        spread = (cells.max() > cells.min())[cells.count() >= FEWEST_COPIES]
        varies = spread.groupby("key", observed=True).any()
        for key in varies.index[~varies][:1]:
            store.log.warning(
                "At each n, all replicates of %s have the same value. Does it seed a generator of its own?",
                label(key),
            )


def _require_room(quotas: list[Quota], pool: Pool) -> None:
    for quota in quotas:
        if len(quota.missing()):
            quota.cell.require_room(pool.largest, pool.name)
    memory.require_room_for_table(sum(quota.count for quota in quotas))


class State(NamedTuple):
    """A folder's design extended by a study's, its finished rows, its damaged shards, and its own design."""

    manifest: Manifest
    rows: pd.DataFrame
    damaged: list[Path]
    stored: Manifest


def stored_state(study: Study, folder: Path) -> State:
    """Nothing is written."""
    manifest = stored = _manifest_of(study)
    if (folder / FILE).exists():
        stored = Manifest.read(folder)
        try:
            manifest = stored.extended_by(manifest)
        except ValueError as error:
            raise ValueError(f"{folder} holds another study: {error}. Choose another folder.") from None
    rows, damaged = stored_rows(folder, manifest)
    if (faults := machine_faults(rows)).any():
        rows = rows[~faults]
    return State(manifest, rows, damaged, stored)


def _take_stock(
    study: Study, folder: Path, pool: Pool, progress: bool
) -> tuple[Manifest, list[Quota], pd.DataFrame | None]:
    """The design, what each cell needs, and the stored rows if they are all that the study asks for."""
    manifest, rows, damaged, stored = stored_state(study, folder)
    quotas = quotas_of(study, rows)
    _require_room(quotas, pool)
    growing = {quota.cell.model.key for quota in quotas if len(quota.missing())}
    if not growing:
        manifest.versions = stored.versions
    edited = {
        key
        for key in rows["key"].unique()
        if key in stored.models and stored.models[key].code != manifest.models[key].code
    }
    old, new = stored.versions[-1], manifest.versions[-1]
    changes = [
        f"{name} was {old.get(name, 'unknown')} and is now {new[name]}"
        for name in (libraries.other_releases(old, new) if growing and len(rows) else ())
    ]
    scope = Scope(edited, growing, bool(changes))
    if edited:
        changes.append(f"the folder does not record the present code of {label(min(edited))}")
    if reason := "; ".join(changes):
        store.log.warning("Recomputing the stored rows, to see that they still hold: %s", reason)
    with closing(stored_differences(study, rows, pool, scope, progress)) as differences:
        for difference in differences:
            raise ValueError(
                f"{folder} is from code that computes other values: {difference}{reason and f' ({reason})'}. "
                "Go back to that code, or choose another folder."
            )
    _save_design(manifest, quotas, folder)
    store.tidy(folder, damaged)
    return manifest, quotas, None if growing else rows


def _save_design(manifest: Manifest, quotas: list[Quota], folder: Path) -> None:
    for quota in quotas:
        counts = manifest.models[quota.cell.model.key].replicates
        counts[quota.cell.n] = max(counts[quota.cell.n], quota.count)
    store.write_atomically(folder / FILE, manifest.model_dump_json(indent=2).encode())


def _fill(
    study: Study, quotas: list[Quota], manifest: Manifest, folder: Path, pool: Pool, progress: bool
) -> None:
    """Compute what is missing: in one round, unless a cell asks for a standard error."""
    pending = _missing(study, quotas)
    with store.ShardWriter(folder, manifest.seed) as writer, progress_bar(progress and bool(pending)) as show:
        while pending:
            run = pool.start([job for _, job in pending])
            total = sum(quota.count for quota in quotas)
            done = total - sum(len(job.replicates) for _, job in pending)
            show(run, done, total)
            for finished in run:
                if finished is not None:
                    quota, batch = pending[finished[0]][0], finished[1]
                    model, n = quota.cell.model, quota.cell.n
                    writer.add(model.key, n, model.drawn(n), batch)
                    quota.record(batch.replicate, batch.value)
                    done += len(batch.replicate)
                show(run, done, total)
                writer.flush_if_due()
            for quota in quotas:
                quota.climb()
            if sum(quota.count for quota in quotas) > total:
                _save_design(manifest, quotas, folder)
            pending = _missing(study, quotas)


def _manifest_of(study: Study) -> Manifest:
    functions = {
        name: found for model in study.models.values() for name, found in model.own_functions.items()
    }
    code = {name: digests(function) for name, function in functions.items()}
    models = {
        key: Entry(
            model=model.name,
            settings=model.model_dump(mode="json"),
            measures=list(model.measures),
            summary=model.summary,
            law=model.law.growth,
            formula=model.law.formula,
            is_supremum=model.is_supremum,
            replicates={},
            code={part: digest for name in model.own_functions for part, digest in code[name].items()},
        )
        for key, model in study.models.items()
    }
    for cell in study.cells:
        models[cell.model.key].replicates[cell.n] = Quota(cell).count
        if cell.standard_error is not None:
            models[cell.model.key].standard_errors[cell.n] = cell.standard_error
    return Manifest(
        seed=str(study.seed),
        paired=study.paired,
        title=study.title,
        aims=study.aims,
        models=models,
        versions=[current_versions()],
    )


def _missing(study: Study, quotas: list[Quota]) -> list[tuple[Quota, Job]]:
    jobs = ((quota, job_of(study, quota.cell.model, quota.cell.n, quota.missing())) for quota in quotas)
    return [(quota, job) for quota, job in jobs if len(job.replicates)]


def _asked_for(study: Study, quotas: list[Quota], rows: pd.DataFrame) -> pd.DataFrame:
    replicate = rows["replicate"].to_numpy()
    kept = [at[replicate[at] < quota.count] for quota, at in zip(quotas, positions(study, rows), strict=True)]
    return rows.take(np.sort(np.concatenate(kept)))

"""Does today's code compute the rows that a folder holds?

While nothing is known to have changed, a few rows are recomputed. After an edit to a user's function, or with
other sampling libraries, all are: only that shows the folder to be what today's code would have made.
"""

from collections.abc import Collection, Generator, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from asymptotics.numerics.checks import Floats, Integers
from simulations.model import SweepModel
from simulations.runner.pool import Pool
from simulations.runner.progress import progress_bar
from simulations.runner.tolerance import agree
from simulations.storage import store
from simulations.storage.manifest import label
from simulations.sweeps.quotas import job_of
from simulations.sweeps.study import Study

SPOT_ROWS = 3  # of a cell
SPOT_SIZES = 16  # of a curve
SPOT_SECONDS = 0.5  # for a curve
SPOT_CURVES = 32  # of those of one model that gain no rows


class Scope(NamedTuple):
    """The keys of the curves whose user's code has changed, and of those that are about to gain rows."""

    edited: Collection[str]
    growing: Collection[str]
    other_libraries: bool


class _Stored(NamedTuple):
    """Some rows of one cell, by their positions in the table, in rising order."""

    model: SweepModel
    n: int
    at: Integers


def stored_differences(
    study: Study, rows: pd.DataFrame, pool: Pool, scope: Scope, progress: bool
) -> Generator[str, None, None]:
    """Recompute stored rows, and name a figure of each chunk that comes out otherwise."""
    replicates, exact = rows["replicate"].to_numpy(), rows["exact"].to_numpy()
    figures = {
        name: rows[name].to_numpy() for name in ["value", *rows.columns.difference(store.SCHEMA.names)]
    }
    cells = [cell for cell in _to_recheck(study, rows, scope) if cell.model.memory(cell.n) <= pool.largest]
    jobs = [job_of(study, model, n, replicates[at]) for model, n, at in cells]
    run, done, total = pool.start(jobs), 0, sum(len(cell.at) for cell in cells)
    remarked: set[str] = set()
    with progress_bar(progress and bool(scope.edited or scope.other_libraries), "Rechecking") as show:
        for finished in run:
            show(run, done, total)
            if finished is None:
                continue
            (model, _, at), job, batch = cells[finished[0]], jobs[finished[0]], finished[1]
            at = at[np.searchsorted(job.replicates, batch.replicate)]
            old = {name: column[at] for name, column in figures.items()}
            new = {"value": batch.value, **batch.measures}
            if not job.own:
                old["exact"], new["exact"] = exact[at], batch.exact
            absent = np.full(len(at), np.nan)
            for name in new | old:
                before, now = old.get(name, absent).astype(float), new.get(name, absent).astype(float)
                for row in np.flatnonzero(~agree(before, now))[:1]:
                    place = job.place(batch.replicate[row])
                    yield f"{place}, had {name} {before[row]:.9g} and now has {now[row]:.9g}"
            if (exact[at] != batch.exact).any():  # a user's word on the same values, and no other law
                remarked.add(model.key)
            show(run, done := done + len(at), total)
    if remarked:
        store.log.warning(
            "%s no longer gives the `exact` of its stored rows. They keep theirs, and a curve counts as "
            'exact only if all its rows do. A function says so by returning {"value": ..., "exact": True}.',
            label(min(remarked)),
        )


def _to_recheck(study: Study, rows: pd.DataFrame, scope: Scope) -> Iterator[_Stored]:
    """Rows that another sampler would draw today are not comparable."""
    models, values, seconds = study.models, rows["value"].to_numpy(), rows["seconds"].to_numpy()
    curves: dict[tuple[str, str], list[_Stored]] = {}
    for (key, n, drawn), at in rows.groupby(["key", "n", "drawn"], observed=True).indices.items():
        if models[key].drawn(int(n)) == drawn:
            curves.setdefault((key, drawn), []).append(_Stored(models[key], int(n), at))
    finished: dict[tuple[str, str], list[list[_Stored]]] = {}
    for (key, drawn), cells in curves.items():
        cells.sort(key=lambda cell: cell.n)
        if key in scope.edited:
            yield from cells
        elif scope.other_libraries:
            yield from (cell._replace(at=cell.at[np.isfinite(values[cell.at])]) for cell in cells)
        elif key in scope.growing:
            yield from _spots(cells, values, seconds)
        else:
            finished.setdefault((models[key].name, drawn), []).append(cells)
    for of_model in finished.values():
        for index in _spread(len(of_model), SPOT_CURVES):
            yield from _spots(of_model[index], values, seconds)


def _spread(count: int, most: int) -> list[int]:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()


def _spots(cells: list[_Stored], values: Floats, seconds: Floats) -> Iterator[_Stored]:
    """A few rows at a curve's smallest n, and at further n while that is cheap.

    The largest values go first, since a value of 0 is the same under many laws. Failures go last.
    """
    budget, least = SPOT_SECONDS, 1
    for index in _spread(len(cells), SPOT_SIZES):
        at = cells[index].at
        each = max(float(seconds[at].min()), 1e-9)
        if count := min(SPOT_ROWS, len(at), max(least, int(budget / each))):
            falling = at[np.argsort(-values[at], kind="stable")]
            valued = max(count, int(np.isfinite(values[at]).sum()))
            yield cells[index]._replace(at=np.sort(falling[_spread(valued, count)]))
        budget, least = budget - count * each, 0

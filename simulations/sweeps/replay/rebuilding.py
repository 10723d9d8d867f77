"""Rebuild one stored replicate from its random stream, and check it against the stored row."""

import json
import os
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from asymptotics.numerics.sizes import size_label
from simulations import models
from simulations.messages import require_known
from simulations.model import Model, SweepModel
from simulations.modelling.input_laws import OwnLaw
from simulations.modelling.own.model import ModelError, is_own
from simulations.runner import Job, Outcome, compute, memory
from simulations.runner.faults import is_machine_fault
from simulations.runner.streams import stream, stream_key
from simulations.runner.tolerance import differences
from simulations.storage import store
from simulations.storage.loading import stored_rows
from simulations.storage.manifest import FILE, Manifest, label
from simulations.sweeps.replay.result import Replay
from simulations.sweeps.study import Cell

LARGEST_WHOLE = 10**6  # above this, a model that can zoom gives a window of its sample


def replay(
    folder: str | os.PathLike[str],
    *,
    n: float | str,
    replicate: int,
    model: str | Callable[..., Any] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Replay:
    """One replicate of the sweep in `folder`. It is an error if the value is not the stored one.

    `model` and `settings` need only say enough to pick one of the folder's models. Your own model must
    always be given, as for the sweep: a folder holds no code, and never chooses a file to run.

    For a run of `verify`, give one of the folders in its `sweeps/`.
    """
    folder = Path(folder)
    if not (folder / FILE).exists() and (inner := sorted(folder.glob(f"sweeps/*/{FILE}"))):
        names = ", ".join(path.parent.name for path in inner)
        raise ValueError(f"{folder} holds several sweeps. Give one of those in {folder / 'sweeps'}: {names}")
    manifest = Manifest.read(folder)
    settings = dict(settings or {})
    inputs = settings.get("inputs")
    reads_law = models.reads_input_law(model)
    own_law: dict[str, Any] = {"inputs": inputs} if is_own(inputs) and reads_law else {}
    key = _choose(manifest, model, settings | {name: OwnLaw(law).name for name, law in own_law.items()})
    entry = manifest.models[key]
    size = _size(n, list(entry.replicates), key)
    rows = stored_rows(folder, manifest)[0]
    cell = rows[(rows["key"] == key) & (rows["n"] == str(size))].set_index("replicate")
    if isinstance(replicate, bool) or replicate not in cell.index:
        held = f"{len(cell):,}, numbered {cell.index.min()} to {cell.index.max()}" if len(cell) else "none"
        raise ValueError(
            f"{label(key)} has no finished replicate {replicate!r} at n = {size_label(size)}: it has {held}"
        )
    if is_own(entry.model) and not is_own(model):
        raise ValueError(f"A folder holds no code: give your own model again, as --model PATH/{entry.model}")
    if reads_law and is_own(law := entry.settings.get("inputs")) and not own_law:
        raise ValueError(f"A folder holds no code: give your input law again, as --set inputs=PATH/{law}")
    stored = cell.loc[replicate]
    built = models.build(model or entry.model, entry.settings | own_law)
    if built.drawn(size) != stored["drawn"]:  # an earlier version drew directly up to a larger n
        built = models.build(entry.model, entry.settings | own_law | {"sampler": stored["drawn"]})
    if own_law:
        built.check(size)  # which loads the file that the user has named
    Cell(built, size, 1).require_room(memory.available())

    replicate, seed = int(replicate), int(manifest.seed)
    job = Job(
        built.replicate,
        size,
        stream_key(seed, key, size, manifest.paired),
        np.array([replicate]),
        name=label(key),
    )
    with threadpool_limits(1):  # as in the sweep: BLAS sums in another order on several threads
        outcome, error = _rebuild(built, job, stored)
    if difference := _difference(stored, outcome, error):
        raise ValueError(
            f"{label(key)} at n = {size_label(size)}, replicate {replicate}, {difference}. This code is "
            f"not what computed it: {folder / FILE} lists the versions."
        )
    return Replay(
        model=built,
        seed=seed,
        n=size,
        replicate=replicate,
        value=float(outcome.value),
        stored=float(stored["value"]),
        exact=bool(stored["exact"]),
        drawn=stored["drawn"],
        error=error,
        measures=dict(outcome.measures),
        sample=outcome.sample,
        witness=outcome.witness,
        cell=cell["value"].to_numpy(),
    )


def _choose(manifest: Manifest, model: Any, settings: Mapping[str, Any]) -> str:
    entries = manifest.models
    if model is not None:
        name = models.build(model, {}).name if is_own(model) else model
        require_known(
            "model in this folder", [name], dict.fromkeys(entry.model for entry in entries.values())
        )
        entries = {key: entry for key, entry in entries.items() if entry.model == name}
    known = dict.fromkeys(name for entry in entries.values() for name in entry.settings)
    require_known("setting", settings, known)
    matching = [key for key, entry in entries.items() if settings.items() <= entry.settings.items()]
    if len(matching) == 1:
        return matching[0]
    # A key leaves out the defaults, which may be just what tells two models apart.
    shown = matching or list(entries)
    values = {
        (entries[key].model, name, repr(entries[key].settings.get(name))) for key in shown for name in known
    }
    varied = [name for (_, name), count in Counter(value[:2] for value in values).items() if count > 1]
    choices = (
        label(
            entry.model + json.dumps({k: v for k, v in entry.settings.items() if k in [*varied, *settings]})
        )
        for entry in map(entries.__getitem__, shown)
    )
    cause = "Say which model and settings (--model, --set)" if matching else "No model has those settings"
    raise ValueError(f"{cause}. The folder has: {'; '.join(choices)}")


def _size(n: float | str, sizes: list[int], key: str) -> int:
    """The size that n stands for: as a message writes it, as pandas prints it, or as read from CSV."""
    with suppress(ValueError, TypeError, OverflowError):
        given = float(n.replace(",", "") if isinstance(n, str) else n)
        for found in (
            [size for size in sizes if float(size) == given],
            [size for size in sizes if f"{size:.14e}" == f"{given:.14e}"],
            [size for size in sizes if float(f"{size:.6e}") == given],
        ):
            if len(found) == 1:
                return found[0]
    held = ", ".join(size_label(size, "") for size in sizes)
    raise ValueError(
        f"{label(key)} was run at n = {held}, not at {size_label(n, '') if type(n) is int else n}"
    )


def _rebuild(model: SweepModel, job: Job, stored: pd.Series) -> tuple[Outcome, str | None]:
    """A search goes the plain way, through its sample, where the sweep may have had a faster one."""
    fresh = partial(stream, job.key, int(job.replicates[0]))
    far = stored["drawn"] == "far"
    zoom = None if far else getattr(model, "zoom", None)
    zoomed = zoom is not None and job.n > LARGEST_WHOLE
    if pd.notna(stored["error"]):
        batch, sample = compute(job), None
        with suppress(Exception):  # the draw may be what failed
            sample = None if zoomed or far else model.draw(job.n, fresh())
        return Outcome(float(batch.value[0]), False, {}, sample), batch.error[0]
    if not zoomed:
        plainly = partial(Model.replicate, model) if isinstance(model, Model) and not far else model.replicate
        try:
            outcome = plainly(job.n, fresh())
        except (ArithmeticError, ValueError, ModelError) as error:
            if is_machine_fault(error):
                raise OSError(str(error)) from error
            return Outcome(np.nan, False, {}), f"{type(error).__name__}: {error}"
        # Noise far smaller than the truth is lost in y, but not in the residuals that the sweep searched.
        if zoom is None or not _difference(stored, outcome, None):
            return outcome, None
    window = zoom(job.n, fresh())  # type: ignore[misc]
    return Outcome(window.value, True, {}, window), None


def _difference(stored: pd.Series, outcome: Outcome, error: str | None) -> str | None:
    failure = stored["error"] if pd.notna(stored["error"]) else None
    if failure or error:
        # Only the kind of error is compared, since a message may hold a line number or an address.
        if failure and error and failure.partition(":")[0] == error.partition(":")[0]:
            return None
        return f"gave {failure or 'a value'} and now gives {error or 'a value'}"
    kept = stored[["value", *stored.index.difference(store.SCHEMA.names)]].to_dict()
    for name, old, new in differences(kept, {"value": outcome.value, **outcome.measures}):
        return f"had {name} {old:.9g} and now has {new:.9g}"
    return None

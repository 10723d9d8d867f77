"""A rebuilt replicate, as a table, as plain data, as a figure and as files. Nothing here knows any model."""

import io
import json
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import size_label
from asymptotics.suprema.far.spike import Spike
from asymptotics.suprema.scans.stream import Zoom
from simulations.model import Sampler, SweepModel
from simulations.storage.manifest import label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SAMPLE, WITNESS, PLOT = FILES = ("sample.csv", "witness.json", "plot.png")


@dataclass(frozen=True, eq=False)
class Replay:
    """`value` is recomputed and `stored` is the folder's. Both are NaN if the replicate gave an `error`."""

    model: SweepModel
    seed: int
    n: int
    replicate: int
    value: float
    stored: float
    exact: bool
    drawn: Sampler
    error: str | None
    measures: dict[str, float]
    sample: Any = field(repr=False)  # as the model drew it, a `Zoom` of it, a far `Spike`, or None
    witness: Any = field(repr=False)
    cell: Floats = field(repr=False)  # the stored values of every replicate at this n

    def __str__(self) -> str:
        place = f"{label(self.model.key)}, n = {size_label(self.n)}, replicate {self.replicate}"
        if self.error:
            return f"{place}\nfails again: {self.error}"
        what = f"sup Lₙ {'=' if self.exact else '≥'}" if self.model.is_supremum else "value ="
        found = f"{place}\n{what} {self.value:.6g}, as stored"
        if isinstance(self.sample, Spike):
            return f"{found}\nA far sample: apart from what decides sup Lₙ, it was never drawn."
        return found

    def table(self) -> pd.DataFrame:
        """The sample's arrays as columns; a matrix x gives x1, x2, ... Empty if there are none."""
        if isinstance(self.sample, Zoom):
            _, first, residuals, fitted = self.sample
            rows = first + np.arange(len(fitted))
            return pd.DataFrame({"row": rows, "residual": residuals, "fitted": fitted})
        columns = {}
        for name, part in (_parts(self.sample) or {"z": self.sample}).items():
            if not isinstance(part, np.ndarray | pd.Series) or part.ndim == 0 or len(part) == 0:
                continue
            matrix = np.asarray(part).reshape(len(part), -1)
            for index, column in enumerate(matrix.T, 1):
                columns[f"{name}{index if matrix.shape[1] > 1 else ''}"] = pd.Series(column)
        return pd.DataFrame(columns)

    def to_json(self) -> dict[str, Any]:
        """What witness.json holds."""
        design = {"model": self.model.name, "settings": self.model.model_dump(mode="json")}
        names = ("n", "replicate", "value", "stored", "exact", "drawn", "error", "measures", "witness")
        kind = None if self.witness is None else type(self.witness).__name__
        results = {name: _plain(getattr(self, name)) for name in names}
        return design | {"seed": str(self.seed)} | results | {"witness_type": kind}

    def plot(self) -> "Figure":
        from analysis.figures.replay import plot_replay

        truth = getattr(self.model, "true_network", None) or getattr(self.model, "true_density", None)
        return plot_replay(str(self), self.table(), self.witness, truth, self.cell, self.value)

    def save(self, out: str | os.PathLike[str]) -> list[Path]:
        """Write sample.csv (if there is a sample), witness.json and plot.png, none of which may exist."""
        out, table, picture = Path(out), self.table(), io.BytesIO()
        require_free(out)
        self.plot().savefig(picture, format="png", dpi=200)
        text = json.dumps(self.to_json(), indent=2, allow_nan=False)
        out.mkdir(parents=True, exist_ok=True)
        written: list[Path] = []
        try:
            for name in FILES if len(table) else (WITNESS, PLOT):
                with open(out / name, "xb") as file:
                    written.append(out / name)
                    if name == SAMPLE:
                        csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), file)
                    else:
                        file.write(f"{text}\n".encode() if name == WITNESS else picture.getvalue())
        except BaseException:  # half a sample must not pass for a whole one
            for path in written:
                path.unlink()
            raise
        return written


def require_free(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file, not a folder")
    for name in FILES:
        if os.path.lexists(out / name):
            raise ValueError(f"{out / name} exists already. Choose another folder with --out.")


def _parts(thing: Any) -> dict[str, Any]:
    """The named parts of a record of any usual kind, and none of anything else."""
    if isinstance(thing, Mapping | pd.DataFrame):
        return {str(name): part for name, part in thing.items()}
    if is_dataclass(thing):
        return {part.name: getattr(thing, part.name) for part in fields(thing) if part.repr}
    if hasattr(thing, "coef"):  # one of NumPy's polynomials
        return {name: getattr(thing, name, None) for name in ("coef", "domain", "window")}
    return thing._asdict() if hasattr(thing, "_asdict") else {}


def _plain(thing: Any) -> Any:
    if isinstance(thing, np.ndarray | np.generic):
        thing = thing.tolist()
    if isinstance(thing, float):
        return thing if math.isfinite(thing) else None
    if thing is None or isinstance(thing, int | str):
        return thing
    if (parts := _parts(thing)) or isinstance(thing, Mapping):
        return {name: _plain(part) for name, part in parts.items()}
    return [_plain(item) for item in thing] if isinstance(thing, list | tuple) else repr(thing)

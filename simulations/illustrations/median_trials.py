"""The fits behind the figures of the slides' experiments: each method's median trial, replayed."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.experiments.slides.table import IMAGE, cases
from simulations.modelling.trials import slides_data
from simulations.sweeps.replay.rebuilding import replay
from simulations.sweeps.replay.result import Replay


def median_trials(folders: Mapping[str, Path], tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """A table for each case, by its name, with the columns `method` and `value` and those of its parts.

    A trial that today's code does not reproduce is left out, and the report says so.
    """
    found = {}
    for study, table in tables.items():
        for case in cases(table):
            parts = []
            for method, rows in case.rows.dropna(subset="value").groupby("method", sort=False):
                middle = int(rows.sort_values("value")["replicate"].iloc[(len(rows) - 1) // 2])
                settings = case.settings | {"method": method}
                with suppress(ValueError):
                    trial = replay(
                        folders[study], n=case.n, replicate=middle, model=case.model, settings=settings
                    )
                    part = _pixels(trial) if case.model == IMAGE else _points(trial)
                    parts.append(part.assign(method=method, value=trial.value))
            if parts:
                found[case.name] = pd.concat(parts, ignore_index=True)
    return found


def _points(trial: Replay) -> pd.DataFrame:
    """Columns x, y, component (-1 for the sample): the points, and each ellipse of two deviations."""
    x, mixture = trial.sample.x, trial.witness
    view = np.eye(2) if x.shape[1] == 2 else np.array([[0.94, 0.34, 0], [-0.09, 0.24, 0.97]])
    angles = np.linspace(0, 2 * np.pi, 61)
    circle = 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    shapes = [x @ view.T]
    for mean, covariance in zip(mixture.means, mixture.covariances, strict=True):
        shapes.append(view @ mean + circle @ np.linalg.cholesky(view @ covariance @ view.T).T)
    frames = (pd.DataFrame(xy, columns=["x", "y"]).assign(component=k) for k, xy in enumerate(shapes, -1))
    return pd.concat(frames)


def _pixels(trial: Replay) -> pd.DataFrame:
    """Columns row, column, original, coded. Blocks past the first n are blank."""
    x, images = trial.sample.x, {}
    for name, rows in (("original", x), ("coded", slides_data.reconstructed(x, trial.witness))):
        padded = np.pad(rows, ((0, trial.model.largest_n - len(x)), (0, 0)), constant_values=np.nan)
        images[name] = slides_data.assembled(padded).ravel()
    row, column = np.divmod(np.arange(slides_data.SIDE**2), slides_data.SIDE)
    return pd.DataFrame({"row": row, "column": column, **images})

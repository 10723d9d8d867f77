"""The survey's cases for `analysis`, `simulations`, the sweep models and the commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from typer.testing import CliRunner

import analysis
import simulations
from benchmarks.samples import cloud, regression
from benchmarks.survey.case import PLAIN, Case, just_size
from simulations import models
from simulations.cli import app

SIZES = (100, 300, 1000, 3000, 10_000)
_USUAL_N = 10**4
# Models that fit many networks or mixtures in a replicate are run at smaller n.
_OTHER_USUAL_N = {"paper-table-1": 100, "paper-table-2": 100, "slides-image": 40, "size-mixture": 100}
_OTHER_USUAL_N |= {"size-network": 100, "critical-line": 1000, "critical-split": 1000, "penalised": 1000}
_OTHER_USUAL_N |= {"slides-gaussian": 1000, "slides-pca": 1000, "normal-mixture": 1000}


def _table(kind: str, rows: int, generator: Generator) -> pd.DataFrame:
    n = np.resize(SIZES, rows)
    value = np.log(n) + generator.gumbel(size=rows)
    return pd.DataFrame({"model": "interval", "n": n, "value": value, "upper": 2 * value})


def _of_table(name: str, *arguments: Any) -> Case:
    return Case(
        f"analysis.{name}", 10**4, lambda table: getattr(analysis, name)(table, *arguments), _table, PLAIN
    )


def _study(replicates: int) -> Any:
    return simulations.Study("interval", n=SIZES[:3], replicates=replicates)


def _swept(kind: str, replicates: int, generator: Generator) -> TemporaryDirectory[str]:
    folder = TemporaryDirectory()
    simulations.sweep(_study(replicates), folder.name, 1, progress=False)
    return folder


def _sweep(replicates: int) -> None:
    _swept("noise", replicates, np.random.default_rng(0)).cleanup()


def _of_sweep(name: str, run: Callable[[str], object]) -> Case:
    return Case(name, 300, lambda folder: run(folder.name), _swept, PLAIN, "replicates")


def _select(*data: np.ndarray) -> object:
    return simulations.select(*data, draws=19, max_size=2, workers=1, progress=False)


APPLICATIONS = [
    *map(_of_table, ("means", "quantiles", "local_slopes", "fit_growth", "growth_table", "bracket")),
    *(_of_table(name, [1.0, 8.0]) for name in ("probability_below", "probability_above_log")),
    *(_of_table(name, 3) for name in ("compare_chi2", "overfitting_rates")),
    Case("simulations.sweep", 300, _sweep, just_size, PLAIN, "replicates"),
    Case("simulations.plan", 300, lambda r: simulations.plan(_study(r)), just_size, PLAIN, "replicates"),
    _of_sweep("simulations.load", simulations.load),
    _of_sweep("simulations.describe", simulations.describe),
    _of_sweep("simulations.replay", lambda folder: simulations.replay(folder, n=1000, replicate=0)),
    Case("simulations.select, mixture, 19 draws", 1000, _select, cloud),
    Case("simulations.select, network, 19 draws", 300, lambda sample: _select(*sample), regression),
]


def _model(name: str) -> Case:
    def prepare(kind: str, n: int, generator: Generator) -> Callable[[], object]:
        return partial(models.build(name, {}).replicate, n, generator)

    usual = _OTHER_USUAL_N.get(name, _USUAL_N)
    return Case(name, usual, lambda replicate: replicate(), prepare, PLAIN, small=min(usual // 2, 100))


MODELS = [_model(name) for name in models.available()]


def _command(line: str, folder: str = "") -> None:
    with TemporaryDirectory() as scratch:
        words = [word.format(folder=folder, out=Path(scratch, "out")) for word in line.split()]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
    if result.exit_code:
        raise RuntimeError(f"asymptotics {line} failed: {result.output}")


def _data_file(kind: str, n: int, generator: Generator) -> TemporaryDirectory[str]:
    folder = TemporaryDirectory()
    pd.DataFrame(cloud("signal", n, generator), columns=["a", "b"]).to_csv(
        Path(folder.name, "data.csv"), index=False
    )
    return folder


_SWEEP = "sweep --model interval --n 100,300,1000 --workers 1 --out {out} --replicates "
_CRITICAL = "critical --model interval --n 1000 --level 0.1,1e-9 --workers 1 --quiet --replicates "
_SELECT = "select {folder}/data.csv --draws 19 --max-size 2 --workers 1 --quiet"

COMMANDS = [
    Case("models", 1, lambda _: _command("models"), just_size, PLAIN, ""),
    Case("sweep", 300, lambda count: _command(_SWEEP + str(count)), just_size, PLAIN, "replicates"),
    Case("critical", 2000, lambda count: _command(_CRITICAL + str(count)), just_size, PLAIN, "replicates"),
    _of_sweep("report", partial(_command, "report {folder}")),
    _of_sweep("replay", partial(_command, "replay {folder} --n 1000 --replicate 0 --out {out}")),
    Case("select, 19 draws", 1000, lambda folder: _command(_SELECT, folder.name), _data_file, PLAIN),
]

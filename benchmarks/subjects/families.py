"""The families of `select` beside their peers, and its default run on a large table."""

import contextlib
import io
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import simulations
from asymptotics.numerics.checks import Floats
from asymptotics.selection.mixtures.ladder import MixtureLadder
from benchmarks.peers import families as peers
from benchmarks.samples import overlapping, real_data
from benchmarks.tables import Options, Rows, number
from benchmarks.timing import Timing, stopwatch, timed

DRAWS = 99


def _read(options: Options, name: str) -> Floats | None:
    if options.data is None or not (path := options.data / name).is_file():
        return None
    if path.suffix == ".txt":
        return np.loadtxt(path)[:, None]
    return np.asarray(pd.read_csv(path, sep="," if path.suffix == ".csv" else r"\s+").to_numpy(float))


def _fit(rows: Floats, family: str, size: int) -> float:
    data = (rows[:, :1], rows[:, 1]) if family == "regression" else (rows, None)
    return MixtureLadder(*data, family=family, max_size=size).fitted(size).log_likelihood


def _shown(timing: Timing, decimals: int = 3) -> str:
    return (
        "absent"
        if np.isnan(timing.seconds)
        else f"{timing.value:.{decimals}f} ({number(1000 * timing.seconds)})"
    )


def fits(options: Options) -> Rows:
    """Whole fits, from the raw rows: log likelihood (ms). flexmix and StepMix have 10 starts each, and
    flexmix a tolerance of 1e-9. Its variance of a regression is unbiased, which costs it a little."""
    yield "data, family, K", "ours", "peer", "its fit", "times faster"
    cases = (
        ("earthquakes.txt", "poisson", 4, "flexmix", peers.flexmix),
        ("tone.csv", "regression", 3, "flexmix", peers.flexmix),
        ("carcinoma.dat", "categorical", 4, "StepMix", peers.stepmix),
    )
    for name, family, largest, peer, fit in cases:
        if (rows := _read(options, name)) is None:
            yield name, "needs --data", *[""] * 5
            continue
        _fit(rows, family, 2)  # loads the kernels
        for size in range(2, largest + 1):
            ours, theirs = timed(_fit, rows, family, size), fit(rows, size)
            ratio, case = theirs.seconds / ours.seconds, f"{name.partition('.')[0]}, {family}, {size}"
            yield case, _shown(ours), peer, _shown(theirs), number(ratio)


def _test(rows: Floats) -> float:
    null, generator = MixtureLadder(rows, max_size=3).null(2), np.random.default_rng(0)
    return (1 + sum(null.draw(generator).evidence >= null.observed.evidence for _ in range(DRAWS))) / (
        1 + DRAWS
    )


def latent_class_test(options: Options) -> Rows:
    """The bootstrap test of 2 against 3 latent classes, with all of 99 draws on one thread: p (ms)."""
    yield "data", "ours", "StepMix", "times faster"
    if (rows := _read(options, "carcinoma.dat")) is not None:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            ours, theirs = timed(_test, rows), peers.stepmix_test(rows, 2, DRAWS)
        ratio = theirs.seconds / ours.seconds
        yield "carcinoma", _shown(ours, 2), _shown(theirs, 2), number(ratio)


def _least_bic(rows: Floats, **settings: Any) -> float:
    return MixtureLadder(rows, max_size=9, **settings).candidates[0].bic


def choice(options: Options) -> Rows:
    """The least BIC (ms). `Mclust` fits 14 covariance types with 1 to 9 components. We grow 8 types until BIC
    rises, and by default try the other families too."""
    yield "data", "ours, normal", "Mclust", "share of its time", "ours, default"
    for name in ("iris", "wine", "faithful"):
        if (rows := real_data(name, options.data)) is not None:
            _least_bic(rows)
            ours, theirs = timed(partial(_least_bic, family="normal"), rows), peers.mclust_choice(rows)
            share = ours.seconds / theirs.seconds
            shown = _shown(ours, 1), _shown(theirs, 1), f"{share:.2f}"
            yield name, *shown, _shown(timed(_least_bic, rows), 1)


def large(options: Options) -> Rows:
    """A default `select` on 10,000 rows of 4 columns, on two workers."""
    yield "true components", "missing cells", "selected", "draws", "CPU, s", "wall, s"
    generator = np.random.default_rng(options.seed)
    for size, missing in ((1, 0.0), (3, 0.0), (5, 0.0), (3, 0.1)):
        x = overlapping(10_000, 4, size, generator)
        x[generator.random(x.shape) < missing] = np.nan
        with stopwatch() as elapsed:
            found = simulations.select(x, workers=2, progress=False)
        times = number(elapsed.cpu), number(elapsed.wall)
        yield size, f"{missing:.0%}", found.selected, sum(test.draws for test in found.tests), *times

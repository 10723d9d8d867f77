"""How often the default `select` is wrong on simulated tables, and what it says of real ones."""

import io
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score

import simulations
from benchmarks.peers.families import mclust_classes
from benchmarks.peers.r import has_package, run
from benchmarks.tables import Options, Rows
from simulations.modelling.trials.ordinary_tables import POPULATIONS

# Rows and samples, where they are not 500 and 400. The slower tables have fewer samples.
_DESIGN = {
    "normal": (100, 1000),
    "correlated": (40, 400),
    "weakly-correlated": (300, 400),
    "heaped": (300, 1000),
    "heaped-heights": (300, 1000),
    "shifted-lognormal": (20_000, 100),
    "filled-scores": (700, 150),
    "item-means": (2000, 150),
    "items": (300, 400),
    "missing": (300, 300),
    "mixed": (300, 400),
    "two-beside-heaps": (300, 200),
    "two-in-item-means": (2000, 60),
    "two-poisson": (500, 200),
    "two-binomial": (20_000, 100),
    "two-shifted": (2000, 200),
    "two-missing": (500, 60),
    "two-lacking-a-column": (300, 100),
    "two-parallel": (300, 100),
    "two-mixed": (300, 100),
    "three-beside-a-coin": (150, 100),
    "three-in-items": (300, 60),
}
# The package, the table, and its column of known classes, which the fits do not see.
_REAL = (
    ("mclust", "banknote", "Status"),
    ("mclust", "diabetes", "class"),
    ("mclust", "thyroid", "Diagnosis"),
    ("MASS", "crabs", "interaction(sp, sex)"),
    ("MASS", "biopsy", "class"),
    ("MASS", "cats", "Sex"),
)


def simulated(options: Options) -> Rows:
    """The share of samples, in per cent ± its standard error, at level 5% with 19 draws a test. Each row is
    `asymptotics sweep --model size-table --set table=NAME`."""
    yield "table", "rows", "samples", "too many", "too few"
    for name in filter(options.wants, POPULATIONS):
        n, samples = _DESIGN.get(name, (500, 400))
        study = simulations.Study(
            model="size-table", settings={"table": name}, n=[n], replicates=samples, seed=options.seed
        )
        with TemporaryDirectory() as out:
            table = simulations.sweep(study, out, progress=False)
        shares = (100 * table[measure] for measure in ("too_many", "too_few"))
        too_many, too_few = (f"{one.mean():.1f} ± {one.sem():.1f}" if one.any() else "0" for one in shares)
        yield name, n, int(table["value"].count()), too_many, too_few * (POPULATIONS[name].groups > 1)


def _labelled() -> dict[str, tuple[pd.DataFrame, pd.Series]]:
    tables = {
        name: load(return_X_y=True, as_frame=True)
        for name, load in (("iris", load_iris), ("wine", load_wine))
    }
    for package, name, known in _REAL:
        if has_package(package):
            program = f"x <- na.omit({package}::{name}); x$known <- with(x, {known})"
            program += "; write.csv(x, row.names = FALSE)"
            table = pd.read_csv(io.StringIO(run(program, np.zeros((1, 1)))))
            tables[name] = table.drop(columns="known"), table["known"]
    return tables


def real(options: Options) -> Rows:
    """Tables with known classes: the number of components, with the adjusted Rand index against the known
    classes. `Mclust` has its defaults, and gets the columns that `select` kept."""
    yield "table", "known classes", "`select`", "its family", "`Mclust`"
    for name, (table, known) in _labelled().items():
        found = simulations.select(table, seed=options.seed, progress=False)
        theirs = mclust_classes(np.ascontiguousarray(found.x.to_numpy(float)))
        ours = f"{found.selected} ({adjusted_rand_score(known, found.labels['class']):.2f})"
        mclust = (
            "absent"
            if np.isnan(theirs[0])
            else f"{theirs.max():.0f} ({adjusted_rand_score(known, theirs):.2f})"
        )
        yield name, known.nunique(), ours, found.family.replace("+", ", "), mclust

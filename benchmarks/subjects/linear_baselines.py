"""The networks' defaults beside ridge and logistic regression."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.random import Generator
from sklearn import datasets
from sklearn.base import BaseEstimator, is_classifier
from sklearn.model_selection import KFold, StratifiedKFold

import asymptotics as asy
from asymptotics.numerics.checks import Floats
from benchmarks import real_tables
from benchmarks.peers import training as peers
from benchmarks.real_tables import RealTable
from benchmarks.tables import Options, Rows, mean_and_error, number

Sample = tuple[Floats, np.ndarray]
MARGIN = 1.05
SHUFFLES, SAMPLES, TRAINING_ROWS, TEST_ROWS = 3, 12, 200, 3000


def _losses(model: BaseEstimator, x: Floats, y: np.ndarray, old: np.ndarray, new: np.ndarray) -> Floats:
    """The squared error or the log loss of each new row."""
    with warnings.catch_warnings(action="ignore"):  # scikit-learn's notices of future defaults
        model.fit(x[old], y[old])
    if is_classifier(model):
        return -np.log(model.predict_proba(x[new])[y[new, None] == model.classes_].clip(1e-15))
    return (model.predict(x[new]) - y[new]) ** 2


def _error(model: BaseEstimator, losses: Floats) -> float:
    return float(losses.mean() ** (1 if is_classifier(model) else 0.5))


def _cross_validated(model: BaseEstimator, sample: Sample, seed: int) -> float:
    folds = (StratifiedKFold if is_classifier(model) else KFold)(5, shuffle=True, random_state=seed)
    return _error(model, np.concatenate([_losses(model, *sample, *fold) for fold in folds.split(*sample)]))


def _beside(
    ours: BaseEstimator,
    baselines: Sequence[BaseEstimator],
    developed: Iterable[RealTable],
    held_out: Sequence[RealTable],
    options: Options,
) -> Rows:
    within: dict[RealTable, np.ndarray] = {}
    for table in (*developed, *held_out):
        if not options.wants(table.name) or (sample := table.load()) is None:
            continue
        seeds = range(options.seed, options.seed + SHUFFLES)
        own = np.array([_cross_validated(ours.set_params(random_state=s), sample, s) for s in seeds])
        ratios = own / np.array([[_cross_validated(model, sample, s) for s in seeds] for model in baselines])
        within[table] = ratios.mean(axis=1) <= MARGIN
        size = (*sample[0].shape, *([len(set(sample[1]))] if is_classifier(ours) else []))
        yield (
            f"{table.source} `{table.name}`: {table.response}", ", ".join(map(str, size)),
            "yes" if table in held_out else "", number(own.mean()), *map(mean_and_error, ratios),
        )  # fmt: skip
    for name, tables in (("held-out tables", held_out), ("all tables", list(within))):
        if met := [within[table] for table in tables if table in within]:
            cells = (f"{count} of {len(met)}" for count in np.sum(met, axis=0))
            yield f"{name} with a ratio ≤ {MARGIN}", "", "", "", *cells


def measurements(options: Options) -> Rows:
    """`ConicMLPRegressor`'s root mean squared error in five-fold cross-validation, and its ratio to that of
    `RidgeCV` on standardised inputs, with 13 values of `alpha` from 0.001 to 1,000. Each is a mean over three
    shuffles. The standard error is that of the shuffling, and leaves out the sampling of the table itself."""
    yield "table: response", "rows, inputs", "held out", "RMSE", "over `RidgeCV`"
    tables = real_tables.MEASUREMENTS, real_tables.HELD_OUT_MEASUREMENTS
    yield from _beside(asy.ConicMLPRegressor(), [peers.ridge()], *tables, options)


def labels(options: Options) -> Rows:
    """The same for `ConicMLPClassifier`'s log loss, with stratified folds. `LogisticRegression` has C = 1,
    and `LogisticRegressionCV` chooses C by log loss."""
    ratios = "over `LogisticRegression`", "over `LogisticRegressionCV`"
    yield "table: response", "rows, inputs, classes", "held out", "log loss", *ratios
    tables = real_tables.LABELS, real_tables.HELD_OUT_LABELS
    yield from _beside(asy.ConicMLPClassifier(), [peers.logistic(), peers.tuned_logistic()], *tables, options)


def _problems(n: int, generator: Generator) -> Iterator[tuple[str, Sample]]:
    seed, noise = int(generator.integers(2**31)), generator.standard_normal(n)
    yield "moons", datasets.make_moons(n, noise=0.2, random_state=seed)
    plane = generator.standard_normal((n, 2))
    yield "three rings", (plane, np.digitize(np.hypot(*plane.T) + 0.2 * noise, [0.9, 1.5]))
    yield "friedman1", datasets.make_friedman1(n, noise=1.0, random_state=seed)
    yield "friedman2", datasets.make_friedman2(n, noise=125.0, random_state=seed)
    yield "friedman3", datasets.make_friedman3(n, noise=0.1, random_state=seed)
    x = generator.lognormal(0, 1.5, (n, 3))
    line = x @ [1, 2, 0.5]
    yield "skewed, linear", (x, line * np.exp(0.4 * noise))
    yield "skewed, bent", (x, line + 2 * np.log(x[:, 0]) + noise)
    yield "skewed, labels", (x, (x @ [1, -1, 0.3] + generator.logistic(size=n) > 0).astype(int))


def simulated(options: Options) -> Rows:
    """The ratio of test errors, to `RidgeCV` or `LogisticRegressionCV`, over twelve samples of 200 training
    and 3,000 test rows. The skewed problems have three log-normal inputs with σ = 1.5, so new rows lie far
    beyond the old. Their truths are linear with multiplicative noise, linear plus a logarithm, and
    logistic. The rings are classes of the distance from the origin, plus noise."""
    yield "problem", "mean ratio", "worst"
    rows, ratios = np.arange(TRAINING_ROWS + TEST_ROWS), dict[str, list[float]]()
    for index in range(SAMPLES):
        for name, (x, y) in _problems(len(rows), np.random.default_rng([options.seed, index])):
            if options.wants(name):
                pair = (
                    (asy.ConicMLPRegressor(random_state=index), peers.ridge())
                    if y.dtype == float
                    else (asy.ConicMLPClassifier(random_state=index), peers.tuned_logistic())
                )
                own, other = (_error(m, _losses(m, x, y, *np.split(rows, [TRAINING_ROWS]))) for m in pair)
                ratios.setdefault(name, []).append(own / other)
    for name, found in ratios.items():
        yield name, mean_and_error(found), number(max(found))

"""flexmix, StepMix and mclust's own choice of a covariance. Values are total log likelihoods, or BIC."""

import importlib.util
import math

import numpy as np

from asymptotics.numerics.checks import Floats
from benchmarks.peers.r import has_package, run, timed_in_r
from benchmarks.timing import ABSENT, Timing, timed

_FLEXMIX = """as.numeric(logLik(stepFlexmix({formula}, data = as.data.frame(rows), k = {size}, nrep = 10,
    verbose = FALSE, model = FLXMRglm(family = "{family}"),
    control = list(tolerance = 1e-9, iter.max = 5000, minprior = 0))))"""
_CLASSES = """suppressMessages(library(mclust)); set.seed(0)
fit <- Mclust(rows, verbose = FALSE); cat(fit$classification)"""


def flexmix(rows: Floats, size: int) -> Timing:
    """Poisson counts in one column, or the regression of the second column on the first."""
    formula, family = ("V1 ~ 1", "poisson") if rows.shape[1] == 1 else ("V2 ~ V1", "gaussian")
    return timed_in_r("flexmix", "", _FLEXMIX.format(formula=formula, size=size, family=family), rows)


def _stepmix(size: int) -> object:
    from stepmix.stepmix import StepMix

    return StepMix(size, measurement="binary", n_init=10, random_state=0, verbose=0, progress_bar=0)


def stepmix(rows: Floats, size: int) -> Timing:
    if not importlib.util.find_spec("stepmix"):
        return ABSENT
    return timed(lambda: _stepmix(size).fit(rows).score(rows) * len(rows))  # type: ignore[attr-defined]


def stepmix_test(rows: Floats, size: int, draws: int) -> Timing:
    """The bootstrap test of `size` classes against one more, and its p."""
    if not importlib.util.find_spec("stepmix"):
        return ABSENT
    from stepmix.bootstrap import blrt

    return timed(lambda: blrt(_stepmix(size), _stepmix(size + 1), rows, n_repetitions=draws, random_state=0))


def mclust_choice(rows: Floats) -> Timing:
    return timed_in_r("mclust", "", "-Mclust(rows, verbose = FALSE)$bic", rows)


def mclust_classes(rows: Floats) -> Floats:
    return (
        np.array(run(_CLASSES, rows).split(), float)
        if has_package("mclust")
        else np.full(len(rows), math.nan)
    )

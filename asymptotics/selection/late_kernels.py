"""Compiles the kernels that a first `select` needs last, while `select` itself compiles the others."""

import sys
from collections.abc import Callable

import numpy as np

from asymptotics.mixtures.families.product.family import ProductFamily
from asymptotics.mixtures.families.product.splits import splits
from asymptotics.mixtures.family import Effort, Fit
from asymptotics.mixtures.path import DEFAULT_EFFORT
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.tiles import Tiles
from asymptotics.mixtures.trials import promising_splits
from asymptotics.networks.form import Form
from asymptotics.networks.noise import Gaussian
from asymptotics.networks.tanh import Network
from asymptotics.numerics.kernel_cache import compile_as_callee
from asymptotics.selection.networks import NetworkLadder
from asymptotics.suprema.bell.search import best_bell
from asymptotics.suprema.network.search import search_for
from asymptotics.suprema.sample import prepare

_X, _Y = np.random.default_rng(0).standard_normal((2, 40))


def split_arguments() -> tuple[ProductFamily, Tiles, Fit, Effort]:
    """Of the types that splits get. A real fit would have to wait for EM."""
    problem = Problem(_X)
    components = problem.family.new_components(problem.tiles, 1)
    fit = Fit(components, np.zeros(1), problem.whole(), 0.0, 0.0, 0, False)
    return problem.family, problem.tiles, fit, DEFAULT_EFFORT


def _of_mixtures() -> None:
    family, tiles, fit, effort = split_arguments()
    # These come first, because they share no code with EM.
    rows, moments = np.arange(1), fit.statistics[0]
    compile_as_callee(splits, tiles, _X, family.constraints, family.table, fit.components, 0, moments, rows)
    compile_as_callee(promising_splits, family, tiles, fit, effort)


def _of_networks() -> None:
    NetworkLadder(_X, _Y).model(1)
    sample = prepare(_X, _Y, None, Gaussian(), Network, 1)
    search = search_for(sample, Form())
    search.with_more(search.truth, search.truth.weights, 2)
    best_bell(sample)


BY_KIND: dict[str, Callable[[], None]] = {"mixture": _of_mixtures, "network": _of_networks}

if __name__ == "__main__":
    BY_KIND[sys.argv[1]]()

"""Simulated tables with the faults of real ones, and a known number of groups."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats


class Population(NamedTuple):
    groups: int
    draw: Callable[[int, Generator], Floats]


def _partly_rounded(x: Floats, step: float, share: float, generator: Generator) -> Floats:
    return np.where(generator.random(len(x)) < share, np.rint(x / step) * step, x)


def _correlated(n: int, d: int, correlation: float, generator: Generator) -> Floats:
    common, own = generator.standard_normal((n, 1)), generator.standard_normal((n, d))
    return np.asarray(np.sqrt(correlation) * common + np.sqrt(1 - correlation) * own)


def _groups(n: int, d: int, distance: float, generator: Generator, count: int = 2) -> Floats:
    """Neighbours are `distance` apart in each column."""
    return generator.standard_normal((n, d)) + distance * generator.integers(count, size=(n, 1))


def _with_gaps(x: Floats, share: float, generator: Generator) -> Floats:
    return np.where(generator.random(x.shape) < share, np.nan, x)


def _beside_heaps(n: int, generator: Generator) -> Floats:
    return np.c_[
        _groups(n, 1, 4, generator), _partly_rounded(generator.normal(170, 8, n), 10, 0.4, generator)
    ]


def _filled_scores(n: int, generator: Generator) -> Floats:
    x = _with_gaps(np.rint(20 * np.exp(0.4 * _correlated(n, 3, 0.5, generator))), 0.05, generator)
    return np.where(np.isnan(x), np.nanmean(x, axis=0), x)


def _item_means(n: int, distance: float, generator: Generator) -> Floats:
    """Four scores, each the mean of five six-point items, of which a third of the answers lack one."""
    traits = 3.5 + 0.6 * (_groups(n, 4, distance, generator) - distance / 2)
    items = np.rint(traits[:, :, None] + 0.7 * generator.standard_normal((n, 4, 5))).clip(1, 6)
    return np.where(generator.random((n, 4)) < 1 / 3, items[:, :, 1:].mean(axis=2), items.mean(axis=2))


def _items(n: int, classes: int, generator: Generator) -> Floats:
    """Twelve five-point items. Each class is high on its own third of them."""
    high = np.arange(12) % 3 == generator.integers(classes, size=(n, 1))
    return np.rint(2 + 2 * high + 0.8 * generator.standard_normal((n, 12))).clip(1, 5)


def _lacking_column(n: int, generator: Generator) -> Floats:
    second = generator.random(n) < 0.5
    x = generator.standard_normal((n, 3)) + 4 * second[:, None]
    x[second, 2] = np.nan
    return x


def _parallel(n: int, generator: Generator) -> Floats:
    x = generator.standard_normal((n, 10))
    x[:, 0] += 6 * generator.integers(2, size=n)
    x[:, 1] *= 30
    return x @ np.linalg.qr(generator.standard_normal((10, 10)))[0]


def _mixed(n: int, groups: int, generator: Generator) -> Floats:
    """Two measurements, a count, a category and a coin flip."""
    group = generator.integers(groups, size=n)
    measured = _correlated(n, 2, 0.5, generator) + 2.5 * group[:, None]
    count, category = generator.poisson(1.5 + 3 * group), generator.binomial(2, 0.3 + 0.4 * group)
    return np.c_[measured, count, category, generator.integers(2, size=n)]


POPULATIONS = {
    "normal": Population(1, lambda n, g: g.normal(10, 2, n)),
    "correlated": Population(1, lambda n, g: 10 + 3 * _correlated(n, 3, 0.5, g)),
    "weakly-correlated": Population(1, lambda n, g: _correlated(n, 4, 0.1, g)),
    "heaped": Population(1, lambda n, g: _partly_rounded(g.normal(4, 0.5, n), 1, 0.3, g)),
    "heaped-heights": Population(1, lambda n, g: _partly_rounded(g.normal(170, 8, n).round(), 5, 0.3, g)),
    "poisson-0.7": Population(1, lambda n, g: g.poisson(0.7, n).astype(float)),
    "poisson-2": Population(1, lambda n, g: g.poisson(2, n).astype(float)),
    "poisson-5": Population(1, lambda n, g: g.poisson(5, n).astype(float)),
    "negative-binomial": Population(1, lambda n, g: g.negative_binomial(2, 0.2, n).astype(float)),
    "binomial": Population(1, lambda n, g: g.binomial(20, 0.3, n).astype(float)),
    "t5": Population(1, lambda n, g: g.standard_t(5, n)),
    "lognormal": Population(1, lambda n, g: g.lognormal(0, 1, n)),
    "shifted-lognormal": Population(1, lambda n, g: 10 + g.lognormal(0, 0.6, n)),
    "gamma": Population(1, lambda n, g: g.gamma(4, 1, n)),
    "many-zeros": Population(1, lambda n, g: g.lognormal(3, 0.7, n) * (g.random(n) < 0.4)),
    "filled-scores": Population(1, _filled_scores),
    "item-means": Population(1, lambda n, g: _item_means(n, 0, g)),
    "items": Population(1, lambda n, g: _items(n, 1, g)),
    "missing": Population(1, lambda n, g: _with_gaps(_correlated(n, 4, 0.5, g), 0.15, g)),
    "mixed": Population(1, lambda n, g: _mixed(n, 1, g)),
    "two-beside-heaps": Population(2, _beside_heaps),
    "two-in-item-means": Population(2, lambda n, g: _item_means(n, 2, g)),
    "two-poisson": Population(2, lambda n, g: g.poisson(g.choice([2, 10], n)).astype(float)),
    "two-binomial": Population(2, lambda n, g: g.binomial(40, g.choice([0.15, 0.55], n)).astype(float)),
    "two-shifted": Population(2, lambda n, g: 10 + np.exp(0.3 * _groups(n, 1, 5, g))),
    "two-missing": Population(2, lambda n, g: _with_gaps(_groups(n, 10, 1.5, g), 0.15, g)),
    "two-lacking-a-column": Population(2, _lacking_column),
    "two-parallel": Population(2, _parallel),
    "two-mixed": Population(2, lambda n, g: _mixed(n, 2, g)),
    "three-beside-a-coin": Population(3, lambda n, g: np.c_[_groups(n, 4, 2.5, g, 3), g.integers(2, size=n)]),
    "three-in-items": Population(3, lambda n, g: _items(n, 3, g)),
}

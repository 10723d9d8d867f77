"""Grow a network from the truth, one unit at a time, whatever its inputs, units and noise.

Each size starts from the size before plus one unit, from the size before that plus a pair, and from the
floors: what an exact or simpler search has found. Then each unit in turn is offered a better place. Smaller
sizes and the floors stay candidates as they are, so the result is never below them.
"""

from collections.abc import Iterator
from itertools import count
from operator import attrgetter
from typing import Protocol, TypeVar

import numpy as np

from asymptotics.networks.layer import Layer
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.result import Supremum

_EXCHANGES = 3
_WORTH_ANOTHER = 0.02  # an exchange that gains less, in units of the residual variance, is the last
_WEAK = 40.0  # a true unit may be reused in a spike if leaving it out costs less log likelihood than this
_MISFIT, _VALUE = attrgetter("misfit"), attrgetter("value")


class WholeFit(Protocol):
    """A network on the whole sample."""

    @property
    def weights(self) -> Floats: ...
    @property
    def misfit(self) -> float: ...
    @property
    def variance(self) -> float: ...


SearchFit = TypeVar("SearchFit", bound=WholeFit)


class Search(Protocol[SearchFit]):
    """What growth needs to know about a sample. Starts are arrays of weights, (count, 1 + H, 2 + inputs)."""

    truth: SearchFit

    def floors(self, surplus: int) -> list[Supremum[Layer]]:
        """At least one network with `surplus` more units than the truth, the true units first."""

    def starts_from(self, floors: list[Supremum[Layer]]) -> Floats: ...
    def with_one_more(self, fit: SearchFit, kept: Floats) -> Floats: ...
    def with_two_more(self, fit: SearchFit) -> Floats: ...
    def best_from(self, fit: SearchFit, starts: Floats) -> SearchFit: ...
    def converged(self, fit: SearchFit) -> SearchFit: ...
    def attained(self, fit: SearchFit) -> Supremum[Layer]: ...


def joined(kept: Floats, additions: Floats) -> Floats:
    """Starts made of the network `kept` and each of `additions`, (count, units, 2 + inputs)."""
    return np.concatenate([np.repeat(kept[None], len(additions), axis=0), additions], axis=1)


def growing_networks(search: Search[SearchFit]) -> Iterator[Supremum[Layer]]:
    """The best network found with K, K + 1, ... units, where the truth has K."""
    fits: list[SearchFit] = []
    best: list[Supremum[Layer]] = []
    for surplus in count():
        floors = search.floors(surplus)
        fits = [*fits[-1:], _grown(search, fits, search.starts_from(floors))]
        best = [max(*best, *floors, search.attained(fits[-1]), key=_VALUE)]
        hidden = floors[0].witness.hidden
        yield Supremum(best[0].value, hidden == 0, best[0].witness.padded(hidden))


def _grown(search: Search[SearchFit], smaller: list[SearchFit], from_floors: Floats) -> SearchFit:
    """The best fit with one more unit than the last of `smaller`."""
    rivals = [search.best_from(search.truth, from_floors)]
    if len(smaller) >= 1 and len(starts := search.with_one_more(smaller[-1], smaller[-1].weights)):
        rivals.append(search.best_from(smaller[-1], starts))
    for base in _two_smaller(search, smaller):
        if len(starts := search.with_two_more(base)):
            rivals.append(search.best_from(base, starts))
    fit = min(rivals, key=_MISFIT)
    return search.converged(_exchanged(search, fit)) if len(fit.weights) > 1 else fit


def _two_smaller(search: Search[SearchFit], smaller: list[SearchFit]) -> list[SearchFit]:
    """Fits to add a pair to. With one surplus unit, a weak true unit may be worth more as half of a spike."""
    if len(smaller) != 1:
        return smaller[:1]
    truth = smaller[0]
    reduced = [search.best_from(truth, kept[None]) for kept in _without_each(truth.weights)]
    return [fit for fit in reduced if fit.misfit - truth.misfit < _WEAK * truth.variance]


def _without_each(weights: Floats) -> list[Floats]:
    return [np.delete(weights, j, axis=0) for j in range(1, len(weights))]


def _exchanged(search: Search[SearchFit], fit: SearchFit) -> SearchFit:
    """Take out each unit in turn and put it back elsewhere, for as long as that pays."""
    for _ in range(_EXCHANGES):
        starts = np.concatenate([search.with_one_more(fit, kept) for kept in _without_each(fit.weights)])
        if not len(starts):
            break
        before, fit = fit, min(fit, search.best_from(fit, starts), key=_MISFIT)
        if before.misfit - fit.misfit <= _WORTH_ANOTHER * fit.variance:
            break
    return fit

"""Grow a network from the truth, one unit at a time, whatever its inputs, units and noise.

Each size starts from the size before plus one unit, from smaller ones plus as many units as make a spike,
and from the floors: what an exact or simpler search has found. Then each unit in turn is offered a better
place. Smaller sizes and the floors stay candidates as they are, so the result is never below them.
"""

from collections.abc import Iterator
from itertools import count
from operator import attrgetter
from typing import Protocol, TypeVar

import numpy as np

from asymptotics.networks.layer import SHIFT, SLOPE, Layer, Unit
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

    unit: Unit
    truth: SearchFit

    def floors(self, surplus: int) -> list[Supremum[Layer]]:
        """At least one network with `surplus` more units than the truth, the true units first."""

    def starts_from(self, floors: list[Supremum[Layer]]) -> Floats: ...
    def with_more(self, fit: SearchFit, kept: Floats, added: int) -> Floats:
        """`kept`, which is the fit's weights or a part of them, with `added` new units."""

    def rearranged(self, fit: SearchFit) -> Floats:
        """Starts of the fit's own size, which no exchange of a unit or a step would reach."""

    def best_from(self, fit: SearchFit, starts: Floats) -> SearchFit: ...
    def converged(self, fit: SearchFit) -> SearchFit: ...
    def attained(self, fit: SearchFit) -> Supremum[Layer]: ...


def joined(kept: Floats, additions: Floats) -> Floats:
    """Starts made of the network `kept` and each of `additions`, (count, units, 2 + inputs)."""
    starts = np.empty((len(additions), len(kept) + additions.shape[1], kept.shape[1]))
    starts[:, : len(kept)], starts[:, len(kept) :] = kept, additions
    return starts


def growing_networks(search: Search[SearchFit]) -> Iterator[Supremum[Layer]]:
    """The best network found with K, K + 1, ... units, where the truth has K."""
    fits: list[SearchFit] = []
    best: list[Supremum[Layer]] = []
    for surplus in count():
        floors = search.floors(surplus)
        fits = [*fits[-2:], _grown(search, fits, search.starts_from(floors))]
        best = [max(*best, *floors, search.attained(fits[-1]), key=_VALUE)]
        hidden = floors[0].witness.hidden
        yield Supremum(best[0].value, hidden == 0, best[0].witness.padded(hidden))


def _grown(search: Search[SearchFit], smaller: list[SearchFit], from_floors: Floats) -> SearchFit:
    """The best fit with one more unit than the last of `smaller`."""
    base, starts = search.truth, from_floors
    if smaller:
        base = smaller[-1]
        starts = np.concatenate([starts, search.with_more(base, base.weights, 1)])
    rivals = [search.best_from(base, starts)]
    for added in range(2, max(2, search.unit.per_spike) + 1):
        for base in _smaller_by(added, search, smaller):
            if len(starts := search.with_more(base, base.weights, added)):
                rivals.append(search.best_from(base, starts))
    fit = min(rivals, key=_MISFIT)
    return search.converged(_exchanged(search, fit)) if len(fit.weights) > 1 else fit


def _smaller_by(added: int, search: Search[SearchFit], smaller: list[SearchFit]) -> list[SearchFit]:
    """Fits to add units to. If the surplus is one short, a weak true unit may be worth more in a spike."""
    if added <= len(smaller):
        return [smaller[-added]]
    if added > len(smaller) + 1 or not smaller:
        return []
    truth = smaller[0]
    reduced = [search.best_from(truth, kept[None]) for kept in _without_each(truth.weights)]
    return [fit for fit in reduced if fit.misfit - truth.misfit < _WEAK * truth.variance]


def _without_each(weights: Floats) -> list[Floats]:
    return [np.concatenate([weights[:j], weights[j + 1 :]]) for j in range(1, len(weights))]


def _without_neighbours(weights: Floats) -> list[Floats]:
    """Without each ridge unit and the one whose plane is nearest to its own: together they may be a step."""
    planes = weights[1:, SHIFT:] / np.maximum(np.linalg.norm(weights[1:, SLOPE:], axis=1), 1e-100)[:, None]
    distances = np.minimum(*(np.linalg.norm(planes[:, None] + sign * planes, axis=2) for sign in (1, -1)))
    np.fill_diagonal(distances, np.inf)
    pairs = {(1 + min(pair), 1 + max(pair)) for pair in enumerate(distances.argmin(axis=1))}
    return [np.delete(weights, pair, axis=0) for pair in sorted(pairs) if pair[0] < pair[1]]


def _exchanged(search: Search[SearchFit], fit: SearchFit) -> SearchFit:
    """Take out each unit or step in turn and put it back elsewhere, for as long as that pays."""
    for _ in range(_EXCHANGES):
        parts = _without_each(fit.weights)
        parts += _without_neighbours(fit.weights) if search.unit.per_step == 2 else []
        exchanges = [search.with_more(fit, kept, len(fit.weights) - len(kept)) for kept in parts]
        starts = np.concatenate([*exchanges, search.rearranged(fit)])
        if not len(starts):
            break
        before, fit = fit, min(fit, search.best_from(fit, starts), key=_MISFIT)
        if before.misfit - fit.misfit <= _WORTH_ANOTHER * fit.variance:
            break
    return fit

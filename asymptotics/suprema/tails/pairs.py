"""Residuals that two tanh units fit well, and their likelihood ratio: the tails of bells and networks.

A pair θ of edges is drawn from a law q. It spans a subspace, in which half the squared length T of the
residuals e is moved to near the aim. That multiplies their density by g(θ, e), the ratio of T's new density
to its gamma density. The weight 1 / ∫ q g dθ has no closed form, so the sample is extended: after the search,
further edges are drawn from a law r around the units that it found, and shuffled with the planted two.
Against null residuals with all the edges from r, the likelihood ratio of the whole is exactly

    the mean, over the ordered pairs θ of these edges, of q(θ) g(θ, e) / (r(θ₁) r(θ₂)).

So the estimate is unbiased whatever q and r are, and whatever the search finds. Only its error changes.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.linalg import orth
from scipy.special import expit, log_expit, logit

from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.tails.edges import Neighbours, Ranks, pair_law

_EDGES = 96
_FLAT = 1e-7  # a direction of smaller squared length is lost in rounding, and its pair is not tilted


class Tilt:
    """Gives T, in a subspace of this dimension, a logistic law around `centre`, cut off at 0."""

    def __init__(self, dimension: int, centre: float) -> None:
        self._shape, self._centre = dimension / 2, max(centre, dimension / 2)

    def moved(self, projection: Floats, generator: Generator) -> Floats:
        half_square = self._centre - logit((1 - generator.random()) * expit(self._centre))
        return projection * math.sqrt(2 * max(half_square, 0.0) / (projection @ projection))

    def ratio(self, half_square: Floats) -> Floats:
        half_square = np.maximum(half_square, 1e-300)
        distance = abs(half_square - self._centre)
        tilted = -distance - 2 * np.log1p(np.exp(-distance)) - log_expit(self._centre)
        null = (self._shape - 1) * np.log(half_square) - half_square - math.lgamma(self._shape)
        return np.exp(np.minimum(tilted - null, 600.0))


class Span(ABC):
    """The subspace in which a model fits the residuals with a given pair of units."""

    dimension: int
    gain: float
    """About how far the value that the search finds exceeds T of the planted pair."""

    @abstractmethod
    def half_squares(self, outputs: Floats, residuals: Floats) -> Floats:
        """T for each pair of the units' outputs (count, n). NaN where the pair spans too little."""

    @abstractmethod
    def directions(self, pair: Floats) -> Floats:
        """(n, dimension): a basis."""


class BellSpan(Span):
    """The difference of the units. Their slopes may differ, which costs only some efficiency."""

    dimension, gain = 1, 0.7

    def half_squares(self, outputs: Floats, residuals: Floats) -> Floats:
        gram, scores = outputs @ outputs.T, outputs @ residuals
        squares = gram.diagonal()[:, None] + gram.diagonal() - 2 * gram
        squares[squares < _FLAT * len(residuals)] = np.nan
        return (scores[:, None] - scores) ** 2 / (2 * squares)

    def directions(self, pair: Floats) -> Floats:
        return (pair[0] - pair[1])[:, None]


class NetworkSpan(Span):
    """Both units, the bias, and the derivatives of the true units in their weights."""

    def __init__(self, x: Floats, truth: Network) -> None:
        self._regular = orth(truth.tangents(x).T)
        self.dimension, self.gain = self._regular.shape[1] + 2, 1.9 + 0.7 * truth.hidden

    def half_squares(self, outputs: Floats, residuals: Floats) -> Floats:
        rest = outputs - outputs @ self._regular @ self._regular.T
        gram = rest @ rest.T
        lengths = np.sqrt(np.where(gram.diagonal() < _FLAT, np.nan, gram.diagonal()))
        scores, cosines = rest @ residuals / lengths, gram / np.outer(lengths, lengths)
        sines = 1 - cosines**2
        sines[sines < _FLAT] = np.nan
        regular = np.sum((residuals @ self._regular) ** 2)
        return (regular + scores**2 + (scores[:, None] - cosines * scores) ** 2 / sines) / 2

    def directions(self, pair: Floats) -> Floats:
        return np.column_stack([self._regular, pair.T])


def with_high_pair(
    x: Floats, span: Span, search: Callable[[Floats], Supremum[Network]], generator: Generator, aim: float
) -> tuple[Supremum[Network], float]:
    """What `search` finds in standardised residuals at the rising inputs x, tilted to `aim`; and its weight.

    A share of the samples is lengthened as a whole. That bounds the weights, and serves the smallest n, where
    the units fit nearly anything.
    """
    n, residuals = len(x), generator.standard_normal(len(x))
    whole, in_span = Tilt(n, aim + max(n - span.dimension - 4, 0) / 2), Tilt(span.dimension, aim - span.gain)
    if n <= span.dimension:
        residuals = whole.moved(residuals, generator)
        return search(residuals), float(1 / whole.ratio(residuals @ residuals / 2))
    ranks, law, share = Ranks(x), pair_law(n), _whole_share(n, span.dimension)
    planted = np.empty((0, 2))
    if generator.random() < share:
        residuals = whole.moved(residuals, generator)
    else:
        planted = law.draw(generator)
        pair = ranks.outputs(planted)
        if np.isfinite(span.half_squares(pair, residuals)[0, 1]):
            basis = np.linalg.qr(span.directions(pair))[0]
            projection = basis @ (residuals @ basis)
            residuals += in_span.moved(projection, generator) - projection
    found = search(residuals)
    near = Neighbours(ranks.edges(found.witness))
    edges = np.vstack([planted, near.draw(_EDGES - len(planted), generator)])
    ratios = np.nan_to_num(in_span.ratio(span.half_squares(ranks.outputs(edges), residuals)), nan=1.0)
    chances = near.density(edges)
    terms = law.density(edges) * ratios / np.outer(chances, chances)
    np.fill_diagonal(terms, 0.0)
    mean = terms.sum() / (_EDGES * (_EDGES - 1))
    return found, float(1 / (share * whole.ratio(residuals @ residuals / 2) + (1 - share) * mean))


def _whole_share(n: int, dimension: int) -> float:
    return 0.02 + 0.9 / (1 + (n / (2 * dimension + 4)) ** 2)

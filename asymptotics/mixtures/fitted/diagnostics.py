"""What a reader of a fitted mixture must be told: components that are not groups, and point masses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asymptotics.mixtures.columns import PointMass
from asymptotics.mixtures.families.student import SLOTS
from asymptotics.mixtures.fitted.mixture import Mixture

_TWIN_DIVERGENCE = 1e-3  # as for equal covariances and means 0.03 standard deviations apart
_EMPTY_ROWS = 0.5
_MOST_NAMED = 5


class MixtureWarning(UserWarning):
    """The fit is valid, but some of its components should not be read as groups."""


class Flags(NamedTuple):
    """One truth value for each component."""

    twin: NDArray[np.bool_]  # another component has the same density
    empty: NDArray[np.bool_]  # its weight is under half a row
    at_floor: NDArray[np.bool_]  # a floor sets its covariance


def flags(mixture: Mixture, n: int) -> Flags:
    """Flag the components of a mixture that was fitted to n rows."""
    (size, d), whiteners = mixture.locations.shape, mixture.whiteners
    # Twice the Kullback-Leibler divergence of column k from row j, less log determinants that cancel below.
    apart = (mixture.locations[None] - mixture.locations[:, None]) @ whiteners.transpose(0, 2, 1)
    traces = mixture.precisions.reshape(size, d * d) @ mixture.scales.reshape(size, d * d).T
    one_way = (apart**2).sum(axis=2) + traces - d
    roots = np.sqrt(mixture.others[:, SLOTS * mixture.specification.heavy_tails :])
    one_way += 4 * ((roots[None] - roots[:, None]) ** 2).sum(axis=2)
    alike = (one_way + one_way.T) / 2 < _TWIN_DIVERGENCE
    np.fill_diagonal(alike, False)
    return Flags(alike.any(axis=1), mixture.weights * n < _EMPTY_ROWS, mixture.at_floor)


def cautions(found: Flags, masses: Sequence[PointMass], first: int = 0) -> list[str]:
    """One sentence for each kind of flag that is raised, and for the first few point masses.

    Components are numbered from `first`.
    """
    meanings = (
        "twins, because no valid split raised the likelihood: fewer components fit as well",
        "empty, with a weight under half a row: fewer components fit as well",
        "held at the least valid covariance, for too few distinct rows or too little spread: the floor, not "
        "the data, sets the likelihood",
    )
    sentences = []
    for raised, meaning in zip(found, meanings, strict=True):
        if numbers := ", ".join(map(str, first + np.flatnonzero(raised))):
            subject = f"Components {numbers} are" if raised.sum() > 1 else f"Component {numbers} is"
            sentences.append(f"{subject} {meaning}.")
    sentences += [
        f"Column {mass.column!r} has a point mass: {mass.rows} rows equal {mass.value:.15g}, "
        "which no normal density describes."
        for mass in masses[:_MOST_NAMED]
    ]
    if len(masses) > _MOST_NAMED:
        sentences.append(f"There are {len(masses) - _MOST_NAMED} more point masses.")
    return sentences

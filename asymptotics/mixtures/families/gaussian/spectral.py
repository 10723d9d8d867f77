"""Covariances that share their eigenvectors, or their eigenvalues up to a factor (Celeux and Govaert 1995).

Neither M step has a closed form, so each pass of EM takes a few steps towards it, from a state that is kept
with the moments. Both are in the user's units, which are `units` times the standardised ones.
"""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import allocating, borrowing, kernel
from asymptotics.numerics.linalg import eigen, product


@kernel
def _scatter(moments: Floats, units: Floats) -> Floats:
    scatter = np.empty((len(units), len(units)))
    for a in range(len(units)):
        for b in range(len(units)):
            scatter[a, b] = moments[1 + a, 1 + b] * units[a] * units[b] * (1.0 + 1e-10 * (a == b))
    return scatter


@borrowing
def _compose(values: Floats, axes: Floats, units: Floats, covariance: Floats) -> None:
    for a in range(len(units)):
        for b in range(a + 1):
            entry = 0.0
            for c in range(len(units)):
                entry += values[c] * axes[c, a] * axes[c, b]
            covariance[a, b] = covariance[b, a] = entry / (units[a] * units[b])


@borrowing
def _rotate(rows: Floats, a: int, b: int, cosine: float, sine: float) -> None:
    for c in range(rows.shape[1]):
        first, second = rows[a, c], rows[b, c]
        rows[a, c], rows[b, c] = cosine * first + sine * second, cosine * second - sine * first


@borrowing
def _turn(moments: Floats, turned: Floats, axes: Floats) -> None:
    """One sweep of plane rotations, each the best for the present variances (Flury and Gautschi 1986)."""
    for a in range(len(axes)):
        for b in range(a):
            along, across = 1e-300, 0.0
            for k in range(len(turned)):
                weight = moments[k, 0, 0] * (
                    1 / max(turned[k, b, b], 1e-30) - 1 / max(turned[k, a, a], 1e-30)
                )
                along += weight * (turned[k, a, a] - turned[k, b, b]) / 2
                across += weight * turned[k, a, b]
            length = np.hypot(along, across)
            cosine = np.sqrt(0.5 + 0.5 * abs(along) / length)
            sine = 0.5 * across / length / cosine
            _rotate(axes, a, b, cosine, sine)
            for k in range(len(turned)):
                _rotate(turned[k], a, b, cosine, sine)
                for c in range(len(axes)):
                    first, second = turned[k, c, a], turned[k, c, b]
                    turned[k, c, a] = cosine * first + sine * second
                    turned[k, c, b] = cosine * second - sine * first


@allocating
def share_axes(moments: Floats, pooled: Floats, units: Floats, alone: bool, covariances: Floats) -> None:
    """The axes are the d rows below a component's covariance. They turn only if no component is elsewhere."""
    size, d = covariances.shape[:2]
    axes, turned, values = np.empty((d, d)), np.empty((size, d, d)), np.empty(d)
    for a in range(d):  # extrapolation leaves them not quite orthonormal
        for c in range(d):
            axes[a, c] = pooled[1 + d + a, 1 + c]
        for b in range(a + 1):
            overlap = 0.0
            for c in range(d):
                overlap += axes[a, c] * axes[b, c]
            for c in range(d):
                axes[a, c] = axes[a, c] / np.sqrt(overlap) if a == b else axes[a, c] - overlap * axes[b, c]
    for k in range(size):
        rotated = product(axes, product(axes, _scatter(moments[k], units)))
        for a in range(d):
            for b in range(d):
                turned[k, a, b] = rotated[a, b]
    if alone:
        _turn(moments, turned, axes)
    for k in range(size):
        for a in range(d):
            values[a] = turned[k, a, a]
            for c in range(d):
                moments[k, 1 + d + a, 1 + c] = axes[a, c]
        _compose(values, axes, units, covariances[k])


@allocating
def share_shape(
    moments: Floats, rest: Floats, pooled: Floats, total: float, units: Floats, covariances: Floats
) -> None:
    """In place of its noise, a component keeps its eigenvalues over its volume. The shape is their mean."""
    size, d = covariances.shape[:2]
    spectra = [eigen(_scatter(moments[k], units)) for k in range(size)]
    shape, volumes, values = np.empty(d), np.zeros(size), np.empty(d)
    for a in range(d):
        shape[a] = pooled[0, 1 + a]
    for turn in range(3):
        for a in range(d if turn else 0):
            shape[a] = rest[0, 1 + a]
            for k in range(size):
                moments[k, 0, 1 + a] = max(spectra[k][0][a] / volumes[k], 1e-30)
                shape[a] += moments[k, 0, 0] / total * moments[k, 0, 1 + a]
        for k in range(size):
            volumes[k] = 1e-30
            for a in range(d):
                volumes[k] += max(spectra[k][0][a], 0.0) / max(shape[a], 1e-30) / d
    for k in range(size):
        for a in range(d):
            values[a] = volumes[k] * shape[a]
        _compose(values, np.ascontiguousarray(spectra[k][1]), units, covariances[k])

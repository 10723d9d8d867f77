"""Two children of one Gaussian, as moments for EM to start from.

A direction is as in `product.directions`: a shift u and a change S of the covariance, in whitened
coordinates.
"""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel
from asymptotics.numerics.linalg import product

_WIDEST = 0.95  # |u| at which the children are 0.3 times as wide as their parent


@kernel
def _children(parent: Floats, covariance: Floats) -> Floats:
    """Two halves of the parent."""
    children = np.empty((2, len(parent), parent.shape[1]))
    for side in range(2):
        for a in range(len(parent)):
            for b in range(parent.shape[1]):
                children[side, a, b] = (
                    covariance[a - 1, b - 1] if 0 < a <= len(covariance) and b else parent[a, b]
                )
        children[side, 0, 0] /= 2
    return children


@kernel
def along(parent: Floats, covariance: Floats, root: Floats, direction: Floats, size: float) -> Floats:
    """The split mean +- C u, C E (I - u u') E C', with E near exp(+-S / 2) and (u, S) = size * direction.

    C is `root`. With S = 0 the pair has the parent's mean and covariance, so it also gains at fourth order.
    """
    d, children, length = len(root), _children(parent, covariance), 1e-300
    for a in range(d):
        length += direction[1 + a, 0] ** 2
    reach = min(size, _WIDEST / np.sqrt(length))
    for side in range(2):
        sign, factor = 1 - 2 * side, np.empty((d, d))
        for a in range(d):
            for b in range(d):
                factor[a, b] = (a == b) + sign * size * direction[1 + a, 1 + b] / 4
        factor = product(root, product(factor, factor))
        scatter, stretched = product(factor, factor), np.zeros(d)
        for a in range(d):
            for b in range(d):
                stretched[a] += factor[a, b] * reach * direction[1 + b, 0]
                children[side, 1 + a, 0] += sign * root[a, b] * reach * direction[1 + b, 0]
        for a in range(d):
            for b in range(d):
                children[side, 1 + a, 1 + b] = scatter[a, b] - stretched[a] * stretched[b]
    return children


@kernel
def around(parent: Floats, covariance: Floats, point: Floats, share: float, narrowing: float) -> Floats:
    """The parent, and a child with a `share` of its size at `point`."""
    children = _children(parent, covariance)
    children[0, 0, 0], children[1, 0, 0] = (1 - share) * parent[0, 0], share * parent[0, 0]
    for a in range(1, len(covariance) + 1):
        children[1, a, 0] = point[a - 1]
        children[1, 0, a] *= narrowing
        for b in range(1, len(covariance) + 1):
            children[1, a, b] *= narrowing
    return children

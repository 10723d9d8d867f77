"""Ways to split one component in two, as moments for EM to start from.

In the component's whitened coordinates z, a direction is a shift u and a symmetric change S of the
covariance, with Fisher norm |u|^2 + tr(S^2) / 2 and score s = u'z + (z'Sz - tr S) / 2. Splitting along it
gains in proportion to the slides' R, which at a fixed point of EM is E s^2 - 1.
Its top eigenvector comes from products with the scores, at O(n d^2) each. R itself is never formed.
"""

import numpy as np

from asymptotics.mixtures.families.gaussian.covariances import FULL, PPCA, SPHERICAL, TIED
from asymptotics.mixtures.tiles import Tiles
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, borrowing, kernel, vector_kernel
from asymptotics.numerics.linalg import eigen, product

_WIDEST = 0.95  # |u| at which the children are 0.3 times as wide as their parent


@vector_kernel
def whitened(tiles: Tiles, share: Floats, mean: Floats, whitener: Floats) -> Floats:
    """Rows 1, z_1 .. z_d of all points, each times the root of its `share` of the component; (d + 1, m)."""
    count, d, length = tiles.x.shape
    rows = np.zeros((d + 1, count * length))
    for tile in range(count):
        for a in range(d):
            row = rows[1 + a, tile * length :]
            for b in range(a + 1):
                factor, centre = whitener[a, b], mean[b]
                for i in range(length if factor != 0 else 0):
                    row[i] += factor * (tiles.x[tile, b, i] - centre)
    total = 0.0
    for i in range(len(share)):
        total += share[i]
    for i in range(len(share)):
        rows[0, i] = np.sqrt(share[i] / total)
        for a in range(d):
            rows[1 + a, i] *= rows[0, i]
    return rows


@borrowing
def _restrict(direction: Floats, covariance: int) -> float:
    """Project onto the covariance type's directions, scale to Fisher norm 1, and return the former norm."""
    d, trace, norm = len(direction) - 1, 0.0, 1e-300
    for a in range(1, d + 1):
        trace += direction[a, a]
    for a in range(1, d + 1):
        for b in range(1, d + 1):
            if covariance == TIED or covariance >= PPCA or (a != b and covariance != FULL):
                direction[a, b] = 0.0
            elif covariance == SPHERICAL:
                direction[a, b] = trace / d
            norm += direction[a, b] ** 2 / 2
        norm += direction[a, 0] ** 2
    for a in range(1, d + 1):
        for b in range(d + 1):
            direction[a, b] /= np.sqrt(norm)
    return np.sqrt(norm)


@vector_kernel
def top_direction(rows: Floats, covariance: int, iterations: int) -> tuple[Floats, float]:
    """R's top eigenvector, with u in [1:, 0] and S in [1:, 1:], and its eigenvalue per point.

    Power iteration runs on R + I. For tied and factor covariances it keeps to R's block for the mean, which
    already has a rising direction: their sample covariance differs from the fitted one.
    """
    d, m = len(rows) - 1, rows.shape[1]
    direction, value = np.zeros((d + 1, d + 1)), 0.0
    for a in range(1, d + 1):
        direction[a, 0], direction[a, a] = 1.0 + np.sin(3.0 * a), 0.3 * np.cos(5.0 * a)
    _restrict(direction, covariance)
    score, line, scaled = np.empty(m), np.empty(m), np.empty((d + 1, m))
    for _ in range(iterations):
        trace = 0.0
        for i in range(m):
            score[i] = 0.0
        for a in range(1, d + 1):
            trace += direction[a, a]
            for i in range(m):
                line[i] = direction[a, 0] * rows[0, i] + 0.5 * direction[a, a] * rows[a, i]
            for b in range(1, a):
                for i in range(m if direction[a, b] != 0 else 0):
                    line[i] += direction[a, b] * rows[b, i]
            for i in range(m):
                score[i] += line[i] * rows[a, i]
        for i in range(m):
            score[i] = score[i] / (rows[0, i] ** 2 + 1e-300) - trace / 2
        for a in range(d + 1):
            for i in range(m):
                scaled[a, i] = score[i] * rows[a, i]
        image = product(scaled, rows)
        for a in range(1, d + 1):
            image[a, a] -= image[0, 0]
        direction = image
        value = _restrict(direction, covariance) - 1.0
    return direction, value


@kernel
def _children(parent: Floats, covariance: Floats) -> Floats:
    """Two halves of the parent."""
    children = np.empty((2, len(parent), len(parent)))
    for side in range(2):
        for a in range(len(parent)):
            for b in range(len(parent)):
                children[side, a, b] = covariance[a - 1, b - 1] if a and b else parent[a, b]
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
def principal_shifts(parent: Floats, metric: Floats, whitener: Floats, count: int) -> Floats:
    """Directions that shift the mean alone, along the parent's longest axes as `metric` whitens them."""
    d = len(metric)
    scatter = parent[1:, 1:].copy()
    _, axes = eigen(product(metric, product(metric, scatter)))
    shifts = product(product(axes, product(scatter, metric)), whitener)
    directions = np.zeros((min(count, d), d + 1, d + 1))
    for k in range(len(directions)):
        for a in range(d):
            directions[k, 1 + a, 0] = shifts[d - 1 - k, a]
        _restrict(directions[k], any_int(TIED))
    return directions


@kernel
def towards(parent: Floats, root: Floats, point: Floats) -> Floats:
    """The shift of the mean that cuts the parent at right angles to the way to `point`, as k-means would."""
    direction = np.zeros(parent.shape)
    for a in range(len(root)):
        for b in range(len(root)):
            direction[1 + a, 0] += root[b, a] * (point[b] - parent[1 + b, 0])
    _restrict(direction, any_int(TIED))
    return direction


@kernel
def around(parent: Floats, covariance: Floats, point: Floats, share: float, narrowing: float) -> Floats:
    """The parent, and a child with a `share` of its size at `point`."""
    children = _children(parent, covariance)
    children[0, 0, 0], children[1, 0, 0] = (1 - share) * parent[0, 0], share * parent[0, 0]
    for a in range(1, len(parent)):
        children[1, a, 0] = point[a - 1]
        children[1, 0, a] *= narrowing
        for b in range(1, len(parent)):
            children[1, a, b] *= narrowing
    return children

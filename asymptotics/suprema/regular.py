"""A regular model, as the control: polynomials in x with `dimension` coefficients.

L_n is maximised by least squares, and 2 L_n is the squared length of the noise's projection on a subspace.
So when the truth is 0 it is chi-square with `dimension` degrees of freedom at every n (the paper's eq. 7).
"""

import numpy as np
from numpy.polynomial import Legendre, legendre
from numpy.typing import ArrayLike
from scipy.linalg import qr_multiply

from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.numerics.checks import whole_number
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import prepare

# Beyond this, rounding in the coefficients would show in the sixth decimal of L_n.
_LARGEST_CONDITION_NUMBER = 1e9
_WELL_CONDITIONED = 1e4


def sup_regular(
    x: ArrayLike, y: ArrayLike, dimension: int = 2, noise: Noise = STANDARD_NOISE
) -> Supremum[Legendre]:
    """sup L_n over polynomials of degree `dimension` - 1, against the zero function.

    The witness is a NumPy polynomial, which can be called on x.
    """
    dimension = whole_number("dimension", dimension, 1)
    sample = prepare(x, y, None, noise)
    if noise.binary:
        raise ValueError("the regular model is fitted by least squares, so it needs Gaussian noise")
    if sample.distinct < dimension:
        raise ValueError(f"dimension is {dimension}, but x has only {sample.distinct} distinct values")
    domain = (sample.x[0], sample.x[-1]) if dimension > 1 else (-1.0, 1.0)
    basis = legendre.legvander(np.polynomial.polyutils.mapdomain(sample.x, domain, (-1, 1)), dimension - 1)
    # The normal equations are quicker, and let other threads run, but square the condition number.
    right, matrix = np.dot(sample.y, basis), np.dot(basis.T, basis)
    if not np.linalg.cond(matrix) < _WELL_CONDITIONED:
        right, matrix = qr_multiply(basis, sample.y)
    coefficients, _, rank, _ = np.linalg.lstsq(matrix, right, rcond=1 / _LARGEST_CONDITION_NUMBER)
    if rank < dimension:
        raise ValueError(f"x is too unevenly spread to determine {dimension} coefficients; lower dimension")
    value = noise.log_ratio(sample.y, basis @ coefficients, sample.true_output)
    return Supremum(value, True, Legendre(coefficients, domain=domain))

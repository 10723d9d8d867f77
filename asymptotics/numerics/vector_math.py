"""exp and log as branch-free polynomials, because a call to libm stops a loop from vectorising.

exp x = 2^k exp r with |r| <= log(2) / 2, and log x = k log 2 + 2 artanh((m - 1) / (m + 1)) with x = 2^k m.
Both are within 1e-15 in relative terms. They are for kernels: arguments are float64 and never NaN.
"""

import math

import numpy as np

from asymptotics.numerics.jit import formula

# k * _LOG2_HIGH is exact for every exponent k, since its low bits are zero.
_LOG2_HIGH = 0.6931471803691238
_LOG2_LOW = 1.9082149292705877e-10
_ONE_OVER_LOG2 = 1 / math.log(2)

# Adding 2^52 leaves a whole number in a float's low bits. AVX2 has no vector conversion that would.
_SHIFT = 2.0**52
_SHIFT_BITS = int(np.float64(_SHIFT).view(np.int64))
_ONE_BITS = int(np.float64(1.0).view(np.int64))
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_EXPONENT_BIAS = 1023.0
_SMALLEST_NORMAL = float(np.finfo(np.float64).tiny)


@formula
def exp(x: float) -> float:
    """e^x with x clamped to [-708, 709], so the result is always positive and finite."""
    x = x if x > -708.0 else -708.0
    x = x if x < 709.0 else 709.0
    k = np.floor(x * _ONE_OVER_LOG2 + 0.5)
    r = (x - k * _LOG2_HIGH) - k * _LOG2_LOW
    # Taylor's series in three short chains, which the processor overlaps.
    r4 = (r * r) * (r * r)
    low = 1.0 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24)))
    middle = 1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * (1 / 40320)))
    high = 1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800 + r * (1 / 479001600)))
    power_bits = np.float64(k + (_SHIFT + _EXPONENT_BIAS)).view(np.int64) << 52
    return (1.0 + r * (low + r4 * (middle + r4 * high))) * np.int64(power_bits).view(np.float64)


@formula
def log(x: float) -> float:
    """log x with x raised to the smallest normal float, so the result is at least -708.4."""
    bits = np.float64(x if x > _SMALLEST_NORMAL else _SMALLEST_NORMAL).view(np.int64)
    exponent = (bits + (_ONE_BITS - _ROOT_HALF_BITS)) >> 52
    m = np.int64(bits - (exponent << 52) + _ONE_BITS).view(np.float64)
    k = np.int64(exponent | _SHIFT_BITS).view(np.float64) - (_SHIFT + _EXPONENT_BIAS)
    s = (m - 1.0) / (m + 1.0)
    t = s * s
    t3 = t * t * t
    low = 2 / 3 + t * (2 / 5 + t * (2 / 7))
    middle = 2 / 9 + t * (2 / 11 + t * (2 / 13))
    high = 2 / 15 + t * (2 / 17 + t * (2 / 19))
    return float(k * _LOG2_HIGH + (k * _LOG2_LOW + s * (2.0 + t * (low + t3 * (middle + t3 * high)))))

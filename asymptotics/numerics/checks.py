"""Validation of users' arguments. It happens once; kernels then assume clean arrays."""

import numbers

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Integers = NDArray[np.int64]


def finite_array(name: str, values: ArrayLike, missing: bool = False) -> Floats:
    """A contiguous, writable float64 array (one compiled signature serves all); copied only if need be.

    With `missing`, it may hold NaN.
    """
    plain = type(values) is np.ndarray and values.dtype == np.float64
    if not plain and (np.iscomplexobj(values) or np.ma.is_masked(values)):
        raise ValueError(f"{name} must hold real numbers, none of them masked")
    try:
        array = np.asarray(values, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from None
    if not array.flags.writeable:
        array = array.copy()
    if np.count_nonzero(faulty := np.isinf(array) if missing else ~np.isfinite(array)):
        position = np.argwhere(np.atleast_1d(faulty))[0]
        cause = "NaN" if np.isnan(np.atleast_1d(array)[tuple(position)]) else "infinity"
        raise ValueError(f"{name} contains {cause}, first at position {position[0]}")
    return array


def finite_vector(name: str, values: ArrayLike) -> Floats:
    """A non-empty (n,) array. A single column counts as one."""
    array = finite_array(name, values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} must have shape (n,), not {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    return array


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def positive_number(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a positive, finite number, not {value!r}")
    return float(value)

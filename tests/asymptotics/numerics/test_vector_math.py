import re

import numba
import numpy as np
import pytest

from asymptotics.numerics.jit import vector_kernel
from asymptotics.numerics.vector_math import exp, log


@vector_kernel
def both(x):
    """Inside a kernel that may reorder sums, as the searches use them."""
    out = np.empty((2, len(x)))
    for i in range(len(x)):
        out[0, i] = exp(x[i])
        out[1, i] = log(x[i])
    return out


def test_exp_is_accurate():
    x = np.concatenate([np.linspace(-708, 709, 200_001), np.linspace(-1, 1, 200_001)])
    np.testing.assert_allclose(both(x)[0], np.exp(x), rtol=1e-15)


def test_log_is_accurate():
    x = np.concatenate([np.geomspace(1e-307, 1e308, 200_001), 1 + np.linspace(-0.5, 1, 200_001) ** 5, [1.0]])
    np.testing.assert_allclose(both(x)[1], np.log(x), rtol=1e-15)


def test_extreme_arguments_stay_finite():
    out = both(np.array([-np.inf, -1e308, -746.0, 0.0, 5e-324, 710.0, 1e308, np.inf]))
    assert np.isfinite(out).all()
    assert (out[0] > 0).all()
    assert (np.diff(out) >= 0).all()


@pytest.mark.parametrize("function", [exp, log])
def test_loops_vectorise(function):
    @numba.njit(error_model="numpy")
    def loop(x, out):
        for i in range(len(x)):
            out[i] = function(x[i])

    loop(np.ones(4), np.empty(4))
    assert re.search(r"(mul|fmadd\d+)pd|fml[as]\S*\s.*\.2d|fml[as]\.2d", loop.inspect_asm(loop.signatures[0]))

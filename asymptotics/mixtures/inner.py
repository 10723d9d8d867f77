"""Decorators for the inner loop of EM. On small samples, calls and reference counts cost more than its sums.

A `borrowing` kernel works on its caller's arrays and counts no references, so it can neither allocate an
array nor return one. The setting passes to its callees, unless they are marked `allocating`.
"""

from asymptotics._jit import Function, _compile


def borrowing(function: Function) -> Function:
    """As `kernel`."""
    return _compile(function, fastmath=False, _nrt=False)


def borrowing_vector(function: Function) -> Function:
    """As `vector_kernel`, and written out in each caller."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"}, _nrt=False, forceinline=True)


def allocating(function: Function) -> Function:
    """A kernel that a borrowing one may call. It must return no array, which nobody would free."""
    return _compile(function, fastmath=False, _nrt=True)


def pasted(function: Function) -> Function:
    """Compiled as a part of its caller. Numba would otherwise optimise all its callees once more for it."""
    return _compile(function, fastmath=False, inline="always")

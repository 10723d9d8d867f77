"""What a family of counts or categories supplies, beside two kernels that `table` calls.

`log_masses(parameters, values, trials, out)` gives the log probability of each distinct value, less its
`constant`. `estimate(histogram, values, trials, parameters)` is the M step, for a histogram that sums to 1.
Parameters are positive, and a mean of two components' parameters is about those of their union.
"""

from collections.abc import Callable
from typing import NamedTuple

from numpy.random import Generator

from asymptotics.numerics.checks import Floats

POISSON, NEGATIVE_BINOMIAL, BINOMIAL, CATEGORICAL = range(4)
LEAST = 1e-12  # of a parameter, so that every logarithm is finite


class DiscreteKind(NamedTuple):
    code: int  # for kernels
    words: str
    width: int  # the numbers that it keeps; 0 for one for each level
    sums_to_one: bool
    constant: Callable[[Floats, int | Floats], Floats]  # of the values and the trials
    draw: Callable[[Floats, int, int, Generator], Floats]  # of the parameters, the trials and n
    names: tuple[str, ...] = ()  # of the parameters that are reported

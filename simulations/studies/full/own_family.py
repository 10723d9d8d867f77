"""The unit of examples/sinusoid.py, which a wheel does not hold. own-family.toml runs it as a user's file."""

import numpy as np

import asymptotics as asy
from asymptotics.numerics.checks import Floats


@asy.unit(frequency=lambda n: (0, n))
def sinusoid(x: Floats, frequency: Floats) -> tuple[Floats, Floats]:
    """A sinusoid of unknown frequency, amplitude and phase, against the zero function."""
    return np.cos(frequency * x), np.sin(frequency * x)

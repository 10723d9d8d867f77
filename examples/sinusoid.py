"""A wave in noise. With no wave, its frequency is unidentifiable, and sup Lₙ grows like log n."""

import numpy as np

import asymptotics as asy


@asy.unit(frequency=lambda n, power=1: (0, n**power))
def sinusoid(x, frequency):
    """A sinusoid of unknown frequency, amplitude and phase, against the zero function."""
    return np.cos(frequency * x), np.sin(frequency * x)

"""The Kullback-Leibler divergence from a true regression to a fitted one, averaged over the input law.

A maximum likelihood fit has spikes far narrower than any fixed grid, and they can hold nearly all of the
divergence. So every method here goes to each unit's transition, wherever that is and however narrow.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from asymptotics.networks.divergence.one_input import by_quadrature
from asymptotics.networks.divergence.own_law import by_fresh_samples
from asymptotics.networks.divergence.several_inputs import by_importance_sampling
from asymptotics.networks.divergence.units import Average, Function
from asymptotics.networks.noise import Noise
from asymptotics.numerics.checks import Floats


def pointwise_divergence(truth: Sequence[Function], fit: Function, noise: Noise, x: Floats) -> Floats:
    """KL(truth ‖ fit) at each x, where the true output is the sum of the functions in `truth`."""
    true, fitted = np.sum([part(x) for part in truth], axis=0), fit(x)
    if not noise.binary:
        return np.asarray(((fitted - true) / noise.scale) ** 2 / 2)
    # Each label's chance times its gain in log loss: no large log odds cancel.
    one, zero = (np.logaddexp(0, s * fitted) - np.logaddexp(0, s * true) for s in (-1, 1))
    return np.asarray(np.maximum(expit(true) * one + expit(-true) * zero, 0))


def divergence(
    truth: Sequence[Function],
    fit: Function,
    noise: Noise,
    law: str | Callable[[Generator], Floats],
    x: Floats,
    generator: Generator,
) -> Average:
    """The mean of `pointwise_divergence` over the input law.

    `law` is "uniform", "normal", "disc", or a function that draws another sample. `x` is the sample that
    was fitted, (n,) or (n, inputs): a function that is no network is taken to have its features there.
    """
    loss, functions = partial(pointwise_divergence, truth, fit, noise), [*truth, fit]
    if callable(law):
        found = by_fresh_samples(loss, functions, law, x, generator)
    elif x.ndim == 1:
        found = by_quadrature(loss, functions, law, x)
    else:
        found = by_importance_sampling(loss, functions, law, x, generator)
    if not np.isfinite(found.value):
        raise ArithmeticError("the generalisation error is not finite: the fit overflows at some inputs")
    return found

"""The measures of a witness's generalisation error."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from asymptotics.networks.divergence import divergence, pointwise_divergence
from asymptotics.networks.divergence.units import Function
from asymptotics.networks.layer import Layer
from asymptotics.networks.noise import Noise
from asymptotics.networks.polish import RIDGE
from asymptotics.numerics.checks import Floats

MEASURES = ("generalisation", "generalisation_se", "capped")
# The search's ridge holds output weights near 0.1 / √RIDGE sigma. From a hundredth of that it counts.
CAPPED_HEIGHT = 1e-3 / math.sqrt(RIDGE)
CAPPED_LOG_ODDS = 10.0  # beyond the truth's: the labels there are all alike, and the best log odds infinite
BEYOND_THE_SAMPLE = 10  # units that merely cancel have huge weights too, but do not stray between the inputs


def _is_capped(truth: Sequence[Function], witness: Function, noise: Noise, x: Floats, mean: float) -> bool:
    """Whether the `mean` divergence is set by where the search stops the weights, and not by the data."""
    if noise.binary and abs(witness(x) - sum(part(x) for part in truth)).max() >= CAPPED_LOG_ODDS:
        return True
    return bool(
        isinstance(witness, Layer)
        and abs(witness.b).max(initial=0) >= CAPPED_HEIGHT * noise.scale
        and mean > BEYOND_THE_SAMPLE * pointwise_divergence(truth, witness, noise, x).mean()
    )


def generalisation_measures(
    truth: Sequence[Function],
    witness: Function,
    noise: Noise,
    law: str | Callable[[Generator], Floats],
    sample: tuple[Floats, Floats],
    generator: Generator,
    fitted_sigma: bool = False,
) -> dict[str, float]:
    """n KL(truth ‖ witness), for the true `noise`. With `fitted_sigma` the witness has σ² = RSS / n."""
    x, y = sample
    found = divergence(truth, witness, noise, law, x, generator)
    ratio = float(np.mean(((y - witness(x)) / noise.scale) ** 2)) if fitted_sigma else 1.0
    of_sigma = (math.log(ratio) + 1 / ratio - 1) / 2
    measures = {"generalisation": len(y) * (found.value / ratio + of_sigma)}
    if found.error is not None:
        measures["generalisation_se"] = len(y) * found.error / ratio
    return measures | {"capped": float(_is_capped(truth, witness, noise, x, found.value))}

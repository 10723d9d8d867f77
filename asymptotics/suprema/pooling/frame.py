"""The coordinates in which one-input searches run, so that no affine change of x or y alters their path."""

from dataclasses import dataclass

import numpy as np

from asymptotics.networks.form import Form
from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Layer
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import kernel
from asymptotics.suprema.pooling.pooled_sample import PooledSample, rebased
from asymptotics.suprema.sample import Sample


@dataclass(frozen=True)
class Frame:
    """Inputs become (x - origin) / scale, and outputs are divided by sigma. The scale may be negative."""

    origin: float
    scale: float
    sigma: float
    kind: type[Layer]

    def weights(self, network: Layer) -> Floats:
        weights = network.weights()
        weights[:, HEIGHT] /= self.sigma
        weights[:, SHIFT] += weights[:, SLOPE] * self.origin
        weights[:, SLOPE] *= self.scale
        return weights

    def network(self, weights: Floats) -> Layer:
        weights = weights * (self.sigma, 1.0, 1.0)
        weights[:, SLOPE] /= self.scale
        weights[:, SHIFT] -= weights[:, SLOPE] * self.origin
        return self.kind.from_weights(weights)


def framed(sample: Sample, form: Form) -> tuple[Frame, PooledSample]:
    """The sample, ready for pooling. The truth is its base network; for a bell, it is the fixed offset."""
    x, total, size = sample.groups
    truth, noise, half = sample.truth, sample.noise, len(x) // 2
    true_output = sample.true_output if sample.distinct == len(sample.x) else truth(x)
    target = total / size + noise.mean(true_output) / noise.scale
    if noise.binary:
        target = np.rint(target * size) / size
    offset = true_output / noise.scale if form.bell else np.zeros(len(x))
    frame = Frame(0.0, 1.0, noise.scale, type(truth))
    if form.bound == np.inf:  # a bound is on the user's own coordinates
        if _leans_right(total):
            x, size, target, offset = (values[::-1].copy() for values in (x, size, target, offset))
        frame = Frame(x[half], x[-1] - x[0] or 1.0, noise.scale, type(truth))
    counts = np.zeros(len(x) + 1)
    np.cumsum(size, out=counts[1:])
    base = np.zeros((1, 3)) if form.bell else frame.weights(truth)
    unfitted = base, offset, counts, counts, 0.0, 0.0
    return frame, rebased(
        PooledSample(form, (x - frame.origin) / frame.scale, size, target, offset, counts, *unfitted), base
    )


def _leans_right(total: Floats) -> bool:
    """Lets the data choose the direction, so that x and -x are searched alike."""
    first = np.argmax(total != total[::-1])
    return bool(total[first] < total[-1 - first])


@kernel
def softened(x: Floats, steep: Floats, kept: int, spans: Integers, rising: float) -> Floats:
    """Starts (spans, 1 + H, 3) whose units after the `kept` rows rise over that many gaps, or for 0 stay.

    A true step has no gradient. `rising` is the sign of the frame's scale.
    """
    starts, last = np.empty((len(spans), len(steep), 3)), len(x) - 1
    for j in range(len(steep)):
        slope = steep[j, SLOPE]
        beyond = np.searchsorted(x, -steep[j, SHIFT] / (slope if slope else rising))
        above = min(max(beyond, 1), last)
        # A step outside the data goes half a gap out, wherever its witness had it.
        centre = (x[above - 1] + x[above]) / 2 + (beyond - above) * (x[above] - x[above - 1])
        for k, span in enumerate(spans):
            start = starts[k, j]
            start[HEIGHT], start[SHIFT], start[SLOPE] = steep[j, HEIGHT], steep[j, SHIFT], slope
            if span and j >= kept:
                start[SLOPE] = 4.0 / max(x[min(above + span - 1, last)] - x[max(above - span, 0)], 1e-100)
                start[SHIFT] = -start[SLOPE] * centre
    return starts
